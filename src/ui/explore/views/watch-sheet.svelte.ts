import { ask, type Answer } from '../queries/answer';
import type { Question } from '../queries/question';
import type { Source } from '../queries/source';
import type { View } from '../state/view';
import { Watch } from '../watch.svelte';
import { Sheet } from './sheet';

/** A view's numbers. While they are out of date, they are shown as the view that they answer, and are not drawn again. */
export class SheetWatch extends Watch<Question, { view: View; answer: Answer }> {
  readonly sheet: Sheet | undefined;

  constructor(source: () => Source, view: () => View, question: () => Question) {
    super(source, question, async (asked, from, signal) => ({ view: view(), answer: await ask(asked, from, signal) }));
    const shown = $derived(this.isCurrent ? view() : this.answer?.view);
    this.sheet = $derived(shown && this.answer && new Sheet(shown, this.answer.answer));
  }
}
