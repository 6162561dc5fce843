/** A lesson, as it is read from its file. Lines count from 1. */
import type { AddOptions } from '../../../client';

export const MOST_WORKERS = 8;

export interface Mistake {
  readonly line: number;
  readonly message: string;
}

/** Some text of the file, with the line that it starts on. */
export interface Passage {
  readonly text: string;
  readonly line: number;
}

/** A passage that the learner can edit. Edits are kept under `key`, which changes when the teacher changes the text. */
export interface Editable extends Passage {
  readonly key: string;
}

/** SQL, with others that a button puts in its place. */
export interface Query extends Editable {
  readonly alternatives: readonly { readonly label: string; readonly text: string }[];
}

export interface DataBlock {
  readonly kind: 'data';
  readonly table: string;
  readonly format: 'sql' | NonNullable<AddOptions['format']>;
  readonly body: Editable;
  readonly schema?: Editable;
  readonly isHidden: boolean;
}

export interface CellBlock {
  readonly kind: 'cell';
  readonly title: string;
  readonly query: Query;
  readonly isManual: boolean;
}

export interface FigureBlock {
  readonly kind: 'figure';
  readonly line: number;
  readonly name: string;
  readonly title: string;
  readonly options: Readonly<Record<string, string>>;
  readonly query?: Query;
}

export interface ExerciseBlock {
  readonly kind: 'exercise';
  readonly name: string;
  readonly number: number;
  /** As it was written, for the file that is handed in. */
  readonly task: string;
  readonly taskHtml: string;
  readonly hintHtml?: string;
  readonly start: Editable;
  readonly reference: Passage;
  readonly isOrdered: boolean;
  readonly mustAccelerate: boolean;
}

export type Block =
  | { readonly kind: 'prose'; readonly html: string }
  | { readonly kind: 'remote'; readonly line: number; readonly table: string; readonly url: string }
  | { readonly kind: 'setup'; readonly body: Passage }
  | DataBlock
  | CellBlock
  | FigureBlock
  | ExerciseBlock;

export interface Lesson {
  readonly title: string;
  readonly workers: number;
  readonly blocks: readonly Block[];
  /** With any, the lesson does not open. */
  readonly mistakes: readonly Mistake[];
}

export const exercisesOf = ({ blocks }: Lesson): ExerciseBlock[] => blocks.filter((block) => block.kind === 'exercise');

/** Of an option such as `fields=a,b.c`. */
export const namesIn = (option: string): string[] => option.split(',').flatMap((name) => name.trim() || []);

export const partsOf = ({ body, schema }: DataBlock): Editable[] => (schema ? [body, schema] : [body]);
