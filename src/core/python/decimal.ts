// Python rounds a float's exact value half to even. `toFixed` rounds ties up and gives up at 1e21.

/** `value` × 10^`places`, rounded. `value` is finite and not negative. */
function scaled(value: number, places: number): bigint {
  let denominator = 1n;
  let whole = value;
  for (; !Number.isInteger(whole); whole *= 2) denominator *= 2n;
  let numerator = BigInt(whole);
  if (places >= 0) numerator *= 10n ** BigInt(places);
  else denominator *= 10n ** BigInt(-places);
  const quotient = numerator / denominator;
  const twiceRest = 2n * (numerator % denominator);
  return twiceRest > denominator || (twiceRest === denominator && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

/** Like `%.{places}f`. */
export function fixed(value: number, places: number): string {
  const digits = String(scaled(value, places)).padStart(places + 1, "0");
  return places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

/** The two halves of `%.{places}e`. */
export function scientific(value: number, places: number): { mantissa: string; exponent: number } {
  let exponent = Number(value.toExponential(100).split("e")[1]);
  let digits = String(scaled(value, places - exponent)).padStart(places + 1, "0");
  if (digits.length > places + 1) {
    exponent += 1;
    digits = digits.slice(0, -1);
  }
  return { mantissa: places === 0 ? digits : `${digits.slice(0, 1)}.${digits.slice(1)}`, exponent };
}
