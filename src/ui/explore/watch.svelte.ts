import { untrack } from 'svelte';
import { Activity } from '../activity.svelte';
import type { Source } from './queries/source';

/** How long an answer waits for the others. Pictures that change together agree, and cost one paint. */
const COURTESY_MILLIS = 100;

// eslint-disable-next-line svelte/prefer-svelte-reactivity -- Nothing is drawn from it.
const underway = new Set<Promise<unknown>>();

async function together<Answer>(asking: Promise<Answer>): Promise<Answer> {
  underway.add(asking);
  const answer = await asking.finally(() => underway.delete(asking));
  await Promise.race([Promise.allSettled(underway), new Promise((resolve) => setTimeout(resolve, COURTESY_MILLIS))]);
  return answer;
}

/**
 * The answer to a question that may change. A new question cancels the queries of the one before, and new rows wait for
 * them. The last answer stays until the next is whole. Make it while a component starts.
 */
export class Watch<Question, Answer> {
  readonly activity = new Activity();
  #latest = $state.raw<{ key: string; answer: Answer }>();
  readonly #key: () => string;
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
    this.#key = () => key;
    this.run = () =>
      untrack(() => {
        const [own, from] = [key, source()];
        asked = from;
        void this.activity.run(async ({ signal }) => {
          const answer = await together(ask(question(), from, signal));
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
    return this.#latest?.key === this.#key();
  }

  get isBusy(): boolean {
    return !this.isCurrent && !this.activity.error;
  }
}
