/** Texts longer than this are seldom repeated, and what is made from them is large. */
const LONGEST_KEY = 4000;

/** What a pure function made of the latest texts. */
export class Recent<Value> {
  /** The least recently used first. */
  readonly #values = new Map<string, Value>();

  constructor(private readonly size: number) {}

  get(key: string, make: () => Value): Value {
    if (key.length > LONGEST_KEY) return make();
    const value = this.#values.get(key) ?? make();
    this.#values.delete(key);
    this.#values.set(key, value);
    const [oldest] = this.#values.keys();
    if (this.#values.size > this.size) this.#values.delete(oldest);
    return value;
  }
}
