import type { Completion, CompletionSource } from '@codemirror/autocomplete';
import { syntaxTree } from '@codemirror/language';
import { quoteName } from '../../sql/names';
import type { Dataset } from '../catalog/items';

const WORD = /[\p{L}\p{N}_]*$/u;

/** Datasets, and the columns of those that the text names, or of all while it names none. */
function completions(datasets: readonly Dataset[], text: string, before: string): Completion[] {
  const ofDatasets = datasets.map(({ name, path, kind }) => ({ label: name, apply: path, detail: kind }));
  if (/\b(from|join)\s+$/i.test(before)) return ofDatasets.map((completion) => ({ ...completion, boost: 2 }));

  const lowerText = text.toLowerCase();
  const named = datasets.filter(({ name }) => lowerText.includes(name.toLowerCase()));
  const columns = (named.length > 0 ? named : datasets).flatMap((dataset) => dataset.columns);
  const ofColumns = columns.map(({ name, type }) => ({ label: name, apply: quoteName(name), detail: type, boost: 1 }));
  return before.endsWith('.') ? ofColumns : [...ofColumns, ...ofDatasets];
}

export const completeNames =
  (datasets: () => readonly Dataset[]): CompletionSource =>
  (context) => {
    const { state, pos, explicit } = context;
    const node = syntaxTree(state).resolveInner(pos, -1);
    if (/String|Comment|Number/.test(node.name)) return null;

    const quoted = node.name === 'QuotedIdentifier';
    const start = quoted ? node.from : (context.matchBefore(WORD)?.from ?? pos);
    const before = state.sliceDoc(Math.max(0, start - 40), start);
    if (start === pos && !explicit && !before.endsWith('.')) return null;

    const options = completions(datasets(), state.doc.toString(), before);
    if (!quoted) return { from: start, options };
    // Within quotes, the name takes the place of what is typed, and ends with one closing quote.
    const isClosed = state.sliceDoc(pos, pos + 1) === '"';
    const close = (name: string): string => name.replaceAll('"', '""') + (isClosed ? '' : '"');
    return { from: start + 1, options: options.map((option) => ({ ...option, apply: close(option.label) })) };
  };
