/** Functions that compare, merge and describe whole documents. */
import { ARRAY_TOKEN, childrenOf, keyOf, NULL_TOKEN, OBJECT_TOKEN, type Tape } from '../../core/json/tape';
import { quoteJson } from '../../core/json/write';
import { BOOLEAN, JSON_TEXT } from '../../core/types';
import { encodeText } from '../../core/utf8';
import { prepared, scalar } from '../entries';
import { DocumentReader, jsonAt, ROOT } from './document';
import { ofDocument, takesJson, typeAt } from './extraction';
import { descendantsOf, memberAt } from './paths';

const objectOf = (members: Iterable<readonly [string, string]>): string =>
  `{${Array.from(members, ([key, json]) => `${quoteJson(key)}:${json}`).join(',')}}`;

/** Whether a value has all that `wanted` has: its members, and its elements in any order. */
function covers(tape: Tape, token: number, other: Tape, wanted: number): boolean {
  const kind = other.words[wanted];
  if (kind < ARRAY_TOKEN) return tape.words[token] < ARRAY_TOKEN && jsonAt(tape, token) === jsonAt(other, wanted);
  if (tape.words[token] !== kind) return false;
  const elements = kind === ARRAY_TOKEN ? childrenOf(tape, token) : undefined;
  return childrenOf(other, wanted).every((part) => {
    const candidates = elements ?? [memberAt(tape, token, encodeText(keyOf(other, part))) ?? []].flat();
    return candidates.some((candidate) => covers(tape, candidate, other, part));
  });
}

/** RFC 7396. The members that the patch leaves alone come first. */
function patched(tape: Tape, token: number | undefined, patch: Tape, change: number): string {
  if (patch.words[change] !== OBJECT_TOKEN) return jsonAt(patch, change);
  const isObject = token !== undefined && tape.words[token] === OBJECT_TOKEN;
  const old = new Map(isObject ? childrenOf(tape, token).map((member) => [keyOf(tape, member), member]) : []);
  const changes = new Map(childrenOf(patch, change).map((member) => [keyOf(patch, member), member]));
  return objectOf([
    ...[...old].filter(([key]) => !changes.has(key)).map(([key, member]) => [key, jsonAt(tape, member)] as const),
    ...[...changes]
      .filter(([, member]) => patch.words[member] !== NULL_TOKEN)
      .map(([key, member]) => [key, patched(tape, old.get(key), patch, member)] as const),
  ]);
}

const NUMBER_TYPES = ['UBIGINT', 'BIGINT', 'DOUBLE'];

/** The structure that some values have in common. */
function structureOf(tape: Tape, all: readonly number[]): string {
  const values = all.filter((token) => tape.words[token] !== NULL_TOKEN);
  const types = [...new Set(values.map((token) => typeAt(tape, token)))];
  if (types.length > 1) {
    const areNumbers = types.every((type) => NUMBER_TYPES.includes(type));
    return areNumbers ? (types.includes('DOUBLE') ? '"DOUBLE"' : '"HUGEINT"') : '"JSON"';
  }
  const [type = 'NULL'] = types;
  const children = values.flatMap((token) => childrenOf(tape, token));
  if (type === 'ARRAY') return `[${structureOf(tape, children)}]`;
  if (type !== 'OBJECT') return `"${type}"`;
  const byKey = new Map<string, number[]>();
  for (const child of children) if (!byKey.get(keyOf(tape, child))?.push(child)) byKey.set(keyOf(tape, child), [child]);
  return byKey.size ? objectOf([...byKey].map(([key, members]) => [key, structureOf(tape, members)])) : '"JSON"';
}

export const documentFunctions = [
  scalar('json_contains(json, part)', 'Whether the document, or any value in it, has all that `part` has.', [
    prepared(
      (args) => (args.length === 2 ? takesJson(args, [], BOOLEAN) : undefined),
      () => {
        const readers = [new DocumentReader(), new DocumentReader()];
        return (...texts: string[]) => {
          const [tape, part] = texts.map((text, i) => readers[i].read(text));
          return descendantsOf(tape, ROOT).some((token) => covers(tape, token, part, ROOT));
        };
      },
    ),
  ]),
  scalar(
    'json_merge_patch(json, patch, …)',
    "Applies patches: their members replace the document's, and `null` removes one.",
    [
      prepared(
        (args) => (args.length >= 2 ? takesJson(args, [], JSON_TEXT) : undefined),
        () => {
          const [documents, patches] = [new DocumentReader(), new DocumentReader()];
          return (...texts: (string | null)[]) =>
            texts.reduce((text, patch) => {
              if (patch === null) return null;
              const changes = patches.read(patch);
              return text === null ? jsonAt(changes, ROOT) : patched(documents.read(text), ROOT, changes, ROOT);
            });
        },
        { takesNulls: true, givesNulls: true },
      ),
    ],
  ),
  scalar('json_structure(json)', 'The types of its values, in the form that `from_json` takes.', [
    ofDocument(JSON_TEXT, (tape, token) => structureOf(tape, [token])),
  ]),
];
