import type { EditorView } from '@codemirror/view';
import type { LochanError, Span } from '../../client';
import { replaceStatement, Steps } from '../curation/steps.svelte';
import type { Limits, Query } from './query.svelte';

/** What is kept of a tab across reloads. */
export interface Sheet {
  readonly name: string;
  readonly text: string;
  /** Tabs stand in this order. */
  readonly openedAt: number;
  /** The saved query of the same name, as this tab last read or wrote it. */
  readonly saved?: { readonly sql: string; readonly revision: number };
  /** It shows a dataset and has not been edited, so the next dataset may take its place. */
  readonly isGlance?: boolean;
}

/** A mistake, and where it lies in the tab's text. */
export interface Problem {
  readonly message: string;
  readonly span: Span;
}

export const problemOf = (error: LochanError | undefined, offset = 0): Problem | undefined =>
  error?.span && { message: error.message, span: { start: error.span.start + offset, end: error.span.end + offset } };

/** One text in the editor, with its result. */
export class Tab {
  readonly id: string;
  readonly query: Query;
  readonly steps = new Steps();
  /** Whether its text would survive a reload. */
  isKept = $state(true);
  selection = $state.raw<Span>();
  /** Where the cursor is, while the editor lists completions. */
  completingAt = $state<number>();
  /** Keeps the cursor and the undo history while the tab is not shown. */
  editorState?: EditorView['state'];
  sheet: Sheet;
  #ran = $state.raw<{ readonly text: string; readonly offset: number }>();
  readonly #onEdit: (tab: Tab) => void;

  constructor(id: string, sheet: Sheet, query: Query, onEdit: (tab: Tab) => void) {
    this.id = id;
    this.sheet = $state.raw(sheet);
    this.query = query;
    this.#onEdit = onEdit;
  }

  get hasUnsavedChanges(): boolean {
    return this.sheet.saved !== undefined && this.sheet.saved.sql !== this.sheet.text;
  }

  /** The last run's error, for as long as the text is the same. */
  get failure(): Problem | undefined {
    return this.#ran?.text === this.sheet.text ? problemOf(this.query.activity.error, this.#ran.offset) : undefined;
  }

  edit(changes: Partial<Sheet>): void {
    this.sheet = { ...this.sheet, isGlance: undefined, ...changes };
    this.#onEdit(this);
  }

  /** Runs the selection, or without one the whole text. */
  run(limits: Limits): Promise<void> {
    const { start = 0, end } = { ...this.selection };
    return this.runPart(this.sheet.text.slice(start, end), limits, start);
  }

  runPart(sql: string, limits: Limits, offset = this.sheet.text.lastIndexOf(sql)): Promise<void> {
    this.#ran = offset < 0 ? undefined : { text: this.sheet.text, offset };
    return this.query.run(sql, limits);
  }

  /** Puts one query in the place of another, and runs it alone. */
  rewrite(from: string, to: string, limits: Limits): Promise<void> {
    this.edit({ text: replaceStatement(this.sheet.text, from, to) });
    return this.runPart(to, limits);
  }
}
