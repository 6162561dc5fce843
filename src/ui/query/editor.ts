import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  moveCompletionSelection,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { keywordCompletionSource } from '@codemirror/lang-sql';
import { bracketMatching, HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { EditorView, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { LochanError } from '../../client';
import type { Dataset } from '../catalog/items';
import { completeNames } from './completion';
import { dialect } from './dialect';

const highlighting = HighlightStyle.define([
  { tag: [tags.keyword, tags.typeName, tags.null, tags.bool], color: 'var(--accent)' },
  { tag: [tags.string, tags.number], color: 'var(--literal)' },
  { tag: tags.comment, color: 'var(--muted)' },
]);

const theme = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '20px' },
  '.cm-content': { padding: '10px 0', caretColor: 'var(--text)' },
  '.cm-gutters': { border: 'none', background: 'var(--surface)', color: 'var(--muted)' },
  '.cm-lineNumbers .cm-gutterElement': { minWidth: '34px', paddingRight: '8px' },
  '.cm-placeholder': { color: 'var(--muted)' },
  '&.cm-focused .cm-matchingBracket': { background: 'var(--accent-wash)' },
  '.cm-lintRange-error': {
    background: 'var(--danger-wash)',
    textDecoration: 'underline wavy var(--danger)',
    textUnderlineOffset: '3px',
  },
  '.cm-tooltip': {
    overflow: 'hidden',
    border: '1px solid var(--edge)',
    borderRadius: 'var(--radius)',
    background: 'var(--surface)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'var(--mono)' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { display: 'flex', padding: '3px 8px' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--accent-wash)', color: 'inherit' },
  '.cm-completionMatchedText': { color: 'var(--accent)', textDecoration: 'none' },
  '.cm-completionDetail': { marginLeft: 'auto', paddingLeft: '16px', color: 'var(--muted)', fontStyle: 'normal' },
});

interface EditorOptions {
  readonly text: string;
  readonly datasets: () => readonly Dataset[];
  readonly onChange: (text: string) => void;
}

export function createEditor(parent: HTMLElement, { text, datasets, onChange }: EditorOptions): EditorView {
  return new EditorView({
    parent,
    doc: text,
    extensions: [
      dialect.language,
      syntaxHighlighting(highlighting),
      theme,
      lineNumbers(),
      EditorView.lineWrapping,
      history(),
      bracketMatching(),
      closeBrackets(),
      // With nothing selected, Enter after an alias starts a line and does not replace the alias.
      autocompletion({
        selectOnOpen: false,
        icons: false,
        override: [completeNames(datasets), keywordCompletionSource(dialect, true)],
      }),
      placeholder('Write SQL here'),
      keymap.of([
        {
          key: 'Tab',
          run: (view) => acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view)),
        },
        ...closeBracketsKeymap,
        ...historyKeymap,
        // The whole screen takes this one, to run the query.
        ...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'),
      ]),
      EditorView.contentAttributes.of({ 'aria-label': 'SQL' }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
    ],
  });
}

/** Underlines the error's span and scrolls to it, or without one removes the underline. */
export function markError(view: EditorView, error: LochanError | undefined): void {
  const { state } = view;
  if (!error?.span) return view.dispatch(setDiagnostics(state, []));
  let [from, to] = [error.span.start, Math.min(error.span.end, state.doc.length)];
  // Where something is missing there is nothing to underline, so the word before it stands in.
  if (from >= to) {
    const before = state.sliceDoc(0, to).trimEnd();
    [from, to] = [Math.max(before.lastIndexOf(' '), before.lastIndexOf('\n')) + 1, before.length];
  }
  const diagnostic = { from, to, severity: 'error' as const, message: error.message };
  return view.dispatch(setDiagnostics(state, [diagnostic]), { effects: EditorView.scrollIntoView(from) });
}
