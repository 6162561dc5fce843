/** What every figure is given, and how it follows the learner's edits. */
import { createContext } from 'svelte';
import type { Lochan } from '../../../client';
import { asLochanError } from '../../activity.svelte';

/** A lesson's own workspace, with its data loaded. */
export interface LessonWorkspace {
  readonly db: Lochan;
  /** Goes up when the learner has changed the data or the catalog. */
  readonly revision: number;
}

export interface FigureProps {
  readonly workspace: LessonWorkspace;
  /** From the block's first line, with the registry's defaults. */
  readonly options: Readonly<Record<string, string>>;
  /** The block's body, as the learner has edited it. */
  readonly sql: string;
}

/** What a figure reads from the engine. The last value stays while the next is read, and if that fails. */
export class Drawing<Value> {
  value = $state.raw<Value>();
  error = $state<string>();
  isReading = $state(true);

  /**
   * Make it while a component starts. `read` runs again when the workspace changes, or any state that it uses before
   * its first `await`. The signal tells it that a later reading has begun.
   */
  constructor(workspace: () => LessonWorkspace, read: (db: Lochan, signal: AbortSignal) => Promise<Value>) {
    $effect(() => {
      const { db, revision } = workspace();
      void revision;
      const stop = new AbortController();
      const settle = (outcome: { value?: Value; error?: string }): void => {
        if (!stop.signal.aborted) Object.assign(this, { error: undefined, isReading: false }, outcome);
      };
      this.isReading = true;
      read(db, stop.signal).then(
        (value) => settle({ value }),
        (error) => settle({ error: asLochanError(error).message }),
      );
      return () => stop.abort();
    });
  }
}

/** Adds the figure's line in the lesson to a failure, unless the learner's edits may be its cause. */
export const [getPlace, setPlace] = createContext<(failure: string) => string>();
