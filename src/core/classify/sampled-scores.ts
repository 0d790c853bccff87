// Probabilities over the labels, from what a server tells of the one answer that it wrote.

export interface Candidate {
  readonly bytes: readonly number[];
  readonly logprob: number;
}

/** One token of the answer, and the likeliest in its place. Servers may list those before their constraint applies. */
export interface Step extends Candidate {
  readonly others: readonly Candidate[];
}

const END_TOKEN = /^(<[^<>\s]+>)?$/;

/**
 * `answers` has, for each label, the text that the server would have written for it. Along the answer's tokens, the
 * probability that is left is divided among the tokens that some label allows. Where one of those leads away from the
 * answer, nothing more is known, so the labels down that way share it evenly.
 */
export function sampledScores(answers: readonly string[], chosen: number, steps: readonly Step[]): number[] {
  const spelt = answers.map((answer) => new TextEncoder().encode(answer));
  const scores = answers.map(() => 0);
  let [open, left, offset] = [[...answers.keys()], 1, 0];

  const allowing = ({ bytes }: Candidate): number[] => {
    const continuing = open.filter((label) => {
      const rest = spelt[label]?.subarray(offset, offset + bytes.length) ?? [];
      // The last token of a label in JSON can take in what closes the object.
      const isWhole = rest.length === bytes.length || answers[label]?.endsWith('"');
      return rest.length > 0 && isWhole && rest.every((byte, at) => byte === bytes[at]);
    });
    const ends = continuing.length === 0 && END_TOKEN.test(new TextDecoder().decode(Uint8Array.from(bytes)));
    return ends ? open.filter((label) => spelt[label]?.length === offset) : continuing;
  };

  for (const step of steps) {
    const taken = allowing(step);
    if (open.length === 1 || !taken.includes(chosen)) break;
    const others = step.others
      .filter(({ bytes }) => bytes.join() !== step.bytes.join())
      .map((other) => ({ labels: allowing(other), weight: Math.exp(Math.min(other.logprob - step.logprob, 50)) }))
      .filter(({ labels }) => labels.length > 0);
    left /= others.reduce((sum, { weight }) => sum + weight, 1);
    for (const { labels, weight } of others)
      for (const label of labels) scores[label] = (scores[label] ?? 0) + (left * weight) / labels.length;
    [open, offset] = [taken, offset + step.bytes.length];
  }
  return scores.map((score, label) => (label === chosen ? score + left : score));
}
