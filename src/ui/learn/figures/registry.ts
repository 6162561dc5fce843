import type { Component } from 'svelte';
import type { FigureProps } from './figure.svelte';

export interface FigureEntry {
  /** Its heading, unless the block gives a `title`. */
  readonly title: string;
  /** Each option's default, or null where the block must give it. */
  readonly options?: Readonly<Record<string, string | null>>;
  /** Whether the block's body is SQL, which the learner can edit above the picture. */
  readonly takesSql?: boolean;
  readonly load: () => Promise<{ default: Component<FigureProps> }>;
}

/** The figures that a lesson can show, by the name in its block. */
export const FIGURES: Readonly<Record<string, FigureEntry>> = {
  // Entries
};
