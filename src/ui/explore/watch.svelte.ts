import { untrack } from 'svelte';
import { Activity } from '../activity.svelte';
import type { Source } from './queries/source';

/**
 * The answer to a question that may change. A new question cancels the queries of the one before, and new rows wait for
 * them. The last answer stays until the next is whole. Make it while a component starts.
 */
export class Watch<Question, Answer> {
  readonly activity = new Activity();
  #latest = $state.raw<{ key: string; answer: Answer }>();
  #key = $state('');
  /** Asks again. */
  readonly run: () => void;

  constructor(
    source: () => Source,
    question: () => Question,
    ask: (question: Question, source: Source, signal: AbortSignal) => Promise<Answer>,
  ) {
    const key = $derived(JSON.stringify(question()));
    const model = $derived(source().model);
    let asked: Source | undefined;
    this.run = () =>
      untrack(() => {
        const [own, from] = [key, source()];
        [this.#key, asked] = [own, from];
        void this.activity.run(async ({ signal }) => {
          const answer = await ask(question(), from, signal);
          if (!signal.aborted) this.#latest = { key: own, answer };
        });
      });
    $effect.pre(() => {
      void [key, model];
      this.run();
    });
    $effect(() => {
      if (source() !== asked && !this.activity.running) this.run();
    });
    $effect(() => () => this.activity.cancel());
  }

  get answer(): Answer | undefined {
    return this.#latest?.answer;
  }

  /** The answer is to the question as it is now. */
  get isCurrent(): boolean {
    return this.#latest?.key === this.#key;
  }
}
