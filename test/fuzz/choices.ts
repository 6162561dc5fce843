/** A stream of 32-bit integers that depends only on the seed (SplitMix32). */
function randomFrom(seed: number) {
  let state = Math.imul(seed, 0x2c1b3c6d);
  return () => {
    let bits = (state = (state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return (bits ^ (bits >>> 15)) >>> 0;
  };
}

/**
 * The decisions behind one generated thing, drawn from a seed or replayed from a record. Generators put their simplest
 * option first, so a record with fewer or smaller numbers gives something simpler.
 */
export class Choices {
  readonly record: number[] = [];
  /** The stretches of the record that each made one part. */
  readonly spans: [start: number, end: number][] = [];
  readonly #next: () => number;

  constructor(source: number | number[]) {
    this.#next = typeof source === 'number' ? randomFrom(source) : () => source[this.record.length] ?? 0;
  }

  below(limit: number) {
    const choice = this.#next() % limit;
    this.record.push(choice);
    return choice;
  }

  chance(percent: number) {
    return this.below(100) >= 100 - percent;
  }

  pick<T>(options: readonly T[]) {
    return options[this.below(options.length)];
  }

  /** Runs one of the makers, each as likely as its weight. */
  weighted<T>(...options: [weight: number, make: () => T][]): T {
    const start = this.record.length;
    let choice = this.below(options.reduce((sum, [weight]) => sum + weight, 0));
    const made = options.find(([weight]) => (choice -= weight) < 0)[1]();
    this.spans.push([start, this.record.length]);
    return made;
  }

  several<T>(least: number, most: number, make: (index: number) => T) {
    return Array.from({ length: least + this.below(most - least + 1) }, (_, index) => make(index));
  }
}

function* simplerRecords({ record, spans }: Choices) {
  for (const [start, end] of spans.toSorted((a, b) => b[1] - b[0] - (a[1] - a[0]))) {
    for (let length = 1; length <= Math.min(4, end - start); length++)
      yield record.toSpliced(start, end - start, ...Array(length).fill(0));
    for (const [from, to] of spans)
      if (from > start && to <= end) yield record.toSpliced(start, end - start, ...record.slice(from, to));
  }
  for (const [at, choice] of record.entries()) {
    if (choice === 0) continue;
    for (let dropped = 0; dropped < 12; dropped++) yield record.toSpliced(at, 1 + dropped, choice < 4 ? choice - 1 : 0);
  }
}

/** The shortest text that `generate` makes and that still fails, within a number of tries. */
export async function shrink(
  first: Choices,
  generate: (choices: Choices) => string,
  fails: (text: string) => Promise<boolean>,
  tries: number,
) {
  let best = new Choices(first.record);
  let shortest = generate(best);
  const tried = new Set<string>();
  for (let improved = true; improved;) {
    improved = false;
    for (const record of simplerRecords(best)) {
      const choices = new Choices(record);
      const text = generate(choices);
      if (text.length >= shortest.length || tried.has(text)) continue;
      if (tried.add(text).size > tries) return shortest;
      if (!(await fails(text))) continue;
      [best, shortest, improved] = [choices, text, true];
      break;
    }
  }
  return shortest;
}
