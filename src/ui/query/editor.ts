import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
  completionStatus,
  moveCompletionSelection,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, isolateHistory } from '@codemirror/commands';
import { keywordCompletionSource } from '@codemirror/lang-sql';
import { bracketMatching } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { drawSelection, EditorView, hoverTooltip, keymap, lineNumbers, placeholder } from '@codemirror/view';
import type { Span } from '../../client';
import { completeNames, type Vocabulary } from './completion';
import { dialect } from './dialect';
import { editorTheme } from './editor-theme';
import { helpFor } from './functions';
import type { Problem } from './tab.svelte';

interface EditorOptions extends Vocabulary {
  readonly text: string;
  readonly onChange: (text: string) => void;
  /** Without a span, nothing but space is selected. */
  readonly onSelect?: (span: Span | undefined) => void;
  /** Where the cursor is, while completions are listed. */
  readonly onCompleting?: (position: number | undefined) => void;
}

const helpOnHover = ({ functions }: Vocabulary) =>
  hoverTooltip(async ({ state }, position) => {
    const word = state.wordAt(position);
    if (!word || state.sliceDoc(word.to, word.to + 1) !== '(') return null;
    const called = state.sliceDoc(word.from, word.to).toLowerCase();
    const entry = (await functions()).find(({ name }) => name === called);
    return entry ? { pos: word.from, end: word.to, create: () => ({ dom: helpFor(entry) }) } : null;
  });

/** Leaves the event for others to handle. */
function dismissList(view: EditorView): false {
  closeCompletion(view);
  return false;
}

const LONG_SELECTION = 200;

/** Chromium takes seconds to type over a long line of highlighted words, so the editor does that in its place. */
function typeOver({ inputType, data }: InputEvent, view: EditorView): boolean {
  const { state } = view;
  const { from, to } = state.selection.main;
  if (inputType !== 'insertText' || !data || to - from < LONG_SELECTION) return false;
  const insert = () => state.update(state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
  // A bracket or a quote goes around the selection.
  if (!state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, data, insert)))
    view.dispatch(insert());
  return true;
}

/** With the state of an earlier editor, it goes on where that one stopped. */
export function createEditor(
  parent: HTMLElement,
  state: EditorView['state'] | undefined,
  options: EditorOptions,
): EditorView {
  if (state) return new EditorView({ parent, state, scrollTo: EditorView.scrollIntoView(state.selection.main) });
  return new EditorView({
    parent,
    doc: options.text,
    extensions: [
      dialect.language,
      editorTheme,
      lineNumbers(),
      // The browser would hide the selection, which Run obeys, once the focus has left.
      drawSelection(),
      EditorView.lineWrapping,
      history(),
      bracketMatching(),
      closeBrackets(),
      // With nothing selected, Enter after an alias starts a line and does not replace the alias.
      autocompletion({
        selectOnOpen: false,
        icons: false,
        override: [completeNames(options), keywordCompletionSource(dialect, true)],
      }),
      helpOnHover(options),
      placeholder('Write SQL here'),
      keymap.of([
        {
          key: 'Tab',
          run: (view) => acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view)),
        },
        ...closeBracketsKeymap,
        ...historyKeymap,
        // The whole screen takes this one, to run the query.
        { key: 'Mod-Enter', run: dismissList, shift: dismissList },
        ...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'),
      ]),
      EditorView.contentAttributes.of({ 'aria-label': 'SQL', tabindex: '0' }),
      EditorView.domEventHandlers({
        beforeinput: typeOver,
        focusout: (_, view) => void setTimeout(dismissList, 0, view),
      }),
      EditorView.updateListener.of(({ docChanged, selectionSet, state, view }) => {
        options.onCompleting?.(completionStatus(state) === 'active' ? state.selection.main.head : undefined);
        // Whatever scrolls must be able to take the focus.
        view.dom.querySelector('[role=listbox]')?.setAttribute('tabindex', '0');
        if (docChanged) options.onChange(state.doc.toString());
        if (!docChanged && !selectionSet) return;
        const { from, to } = state.selection.main;
        options.onSelect?.(state.sliceDoc(from, to).trim() ? { start: from, end: to } : undefined);
      }),
    ],
  });
}

/** A change that was not typed is a step of its own in the undo history. */
export function setText(view: EditorView, text: string): void {
  if (view.state.doc.toString() === text) return;
  const changes = { from: 0, to: view.state.doc.length, insert: text };
  view.dispatch({ changes, selection: { anchor: 0 }, annotations: isolateHistory.of('full') });
}

/** Underlines a problem, or without one removes the underline. */
export function markProblem(view: EditorView, problem: Problem | undefined, scrolls: boolean): void {
  const { state } = view;
  if (!problem) return view.dispatch(setDiagnostics(state, []));
  let [from, to] = [problem.span.start, Math.min(problem.span.end, state.doc.length)];
  // Where something is missing there is nothing to underline, so the word before it stands in.
  if (from >= to) {
    const before = state.sliceDoc(0, to).trimEnd();
    [from, to] = [Math.max(before.lastIndexOf(' '), before.lastIndexOf('\n')) + 1, before.length];
  }
  const diagnostic = { from, to, severity: 'error' as const, message: problem.message };
  view.dispatch(setDiagnostics(state, [diagnostic]), { effects: scrolls ? EditorView.scrollIntoView(from) : [] });
}
