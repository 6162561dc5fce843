import type { Pages } from '../grid/pages.svelte';
import type { Sorting } from '../grid/sorting';
import type { Choices } from './charting';

/** How the user has chosen to see results. */
export class Display {
  showing = $state<'table' | 'chart'>('table');
  hasSummaries = $state(false);
  /** A chart outlasts its result, while the columns stay the same. */
  chart = $state.raw<{ readonly columns: string; readonly choices: Choices }>();
  readonly sortings = new WeakMap<Pages, Sorting | undefined>();
}

const displays = new WeakMap<object, Display>();

/** It lasts as long as its owner, such as a tab, and so is the same after a look at another tab or screen. */
export function displayOf(owner: object): Display {
  const display = displays.get(owner) ?? new Display();
  displays.set(owner, display);
  return display;
}
