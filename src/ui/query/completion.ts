import type { Completion, CompletionSource } from '@codemirror/autocomplete';
import { syntaxTree } from '@codemirror/language';
import { quoteName, quotePath } from '../../sql/names';
import { fieldsIn, shortType, type Field } from '../catalog/fields';
import type { Dataset } from '../catalog/items';
import { liesIn, partsOf } from '../catalog/paths';
import { helpFor, type SqlFunction } from './functions';

export interface Vocabulary {
  readonly datasets: () => readonly Dataset[];
  readonly functions: () => Promise<readonly SqlFunction[]>;
}

const WORD = /[\p{L}\p{N}_]*$/u;
/** The names before a dot that has just been typed. */
const QUALIFIER = /(?:(?:"(?:[^"]|"")+"|[\p{L}\p{N}_]+)\.)+$/u;
const LOOK_BACK = 200;

const ofField = ({ name, type, description }: Field): Completion => ({
  label: name,
  apply: quoteName(name),
  detail: shortType(type),
  info: description ?? undefined,
  boost: 3,
});

const ofDataset = ({ name, path, kind, description }: Dataset, boost: number): Completion => ({
  label: name,
  apply: path,
  detail: kind,
  info: description ?? undefined,
  boost,
});

const ofFunction = (entry: SqlFunction): Completion => ({
  label: entry.name,
  detail: entry.kind === 'scalar' ? 'function' : entry.kind,
  info: () => helpFor(entry),
  boost: entry.alias_of ? -3 : -2,
});

/** What may follow a dot: the datasets of a folder, the fields of a struct, or the columns of a table or its alias. */
function members(qualifier: readonly string[], datasets: readonly Dataset[], columns: readonly Field[]): Completion[] {
  const inFolder = datasets.filter(({ folder }) => liesIn(folder, quotePath(qualifier)));
  if (inFolder.length > 0) {
    return inFolder.map((dataset) => {
      const rest = [...partsOf(dataset.folder), dataset.short_name].slice(qualifier.length);
      return { ...ofDataset(dataset, 0), label: rest.join('.'), apply: quotePath(rest) };
    });
  }
  let fields = columns;
  for (const part of qualifier.map((part) => part.toLowerCase())) {
    const inner = fieldsIn(fields.find(({ name }) => name.toLowerCase() === part)?.type ?? '');
    fields =
      inner.length > 0
        ? inner
        : (datasets.find(({ short_name }) => short_name.toLowerCase() === part)?.columns ?? fields);
  }
  return fields.map(ofField);
}

/** Datasets, functions, and the columns of the datasets that the text names, or of all while it names none. */
async function completions(vocabulary: Vocabulary, text: string, before: string): Promise<Completion[]> {
  const datasets = vocabulary.datasets();
  if (/\b(from|join)\s+$/i.test(before)) return datasets.map((dataset) => ofDataset(dataset, 4));

  const lowerText = text.toLowerCase();
  const named = datasets.filter(({ short_name }) => lowerText.includes(short_name.toLowerCase()));
  const columns = (named.length > 0 ? named : datasets).flatMap((dataset) => dataset.columns);
  const qualifier = QUALIFIER.exec(before)?.[0];
  if (qualifier) return members(partsOf(qualifier), datasets, columns);
  const functions = await vocabulary.functions();
  return [...columns.map(ofField), ...datasets.map((dataset) => ofDataset(dataset, 1)), ...functions.map(ofFunction)];
}

export const completeNames =
  (vocabulary: Vocabulary): CompletionSource =>
  async (context) => {
    const { state, pos, explicit } = context;
    const node = syntaxTree(state).resolveInner(pos, -1);
    if (/String|Comment|Number/.test(node.name)) return null;

    const quoted = node.name === 'QuotedIdentifier';
    const start = quoted ? node.from : (context.matchBefore(WORD)?.from ?? pos);
    const before = state.sliceDoc(Math.max(0, start - LOOK_BACK), start);
    if (start === pos && !explicit && !before.endsWith('.')) return null;

    const options = await completions(vocabulary, state.doc.toString(), before);
    if (!quoted) return { from: start, options, validFor: /^[\p{L}\p{N}_]+$/u };
    // Within quotes, the name takes the place of what is typed, and ends with one closing quote.
    const isClosed = state.sliceDoc(pos, pos + 1) === '"';
    const close = (name: string): string => name.replaceAll('"', '""') + (isClosed ? '' : '"');
    const names = options.filter(({ apply }) => apply);
    return { from: start + 1, options: names.map((option) => ({ ...option, apply: close(option.label) })) };
  };
