// What an export must hold, from what `render` or `align` prints.

const NOT_FOR_TRAINING = new Set(["text", "dropped", "problems", "parts", "golden_labels"]);

export function withoutProse(record) {
  const kept = Object.entries(record).filter(([key, value]) => !NOT_FOR_TRAINING.has(key) && value != null);
  return Object.fromEntries(
    kept.map(([key, value]) => [key, value.constructor === Object ? withoutProse(value) : value]),
  );
}

export const exportedOf = (records) => records.filter(({ error }) => !error).map(withoutProse);
