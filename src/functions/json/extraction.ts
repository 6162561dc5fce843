/** Functions that look at a part of a document. */
import { MalformedJson } from '../../core/json/scanner';
import * as tokens from '../../core/json/tape';
import { childrenOf, keyOf, textOf, type Tape } from '../../core/json/tape';
import { listType } from '../../core/nested';
import { BIGINT, BOOLEAN, JSON_TEXT, sameType, UBIGINT, VARCHAR, type SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import type { Argument, ScalarOverload, Signature } from '../definition';
import { prepared, rememberLast, scalar } from '../entries';
import { DocumentReader, jsonAt, plainTextAt, ROOT } from './document';
import { findAll, findOne, parsePath, tamePath, type Path } from './paths';

/** Text is read as it is, and any other value is first made JSON. */
export const takesJson = (documents: readonly Argument[], rest: readonly SqlType[], returns: SqlType): Signature => ({
  args: [...documents.map(({ type }) => (type.kind === 'varchar' ? type : JSON_TEXT)), ...rest],
  returns,
  explicit: true,
});

type Look = (tape: Tape, token: number) => Value;

/** A function of a whole document. */
export const ofDocument = (returns: SqlType, look: Look): ScalarOverload =>
  prepared(
    (args) => takesJson(args.slice(0, 1), [], returns),
    () => {
      const reader = new DocumentReader();
      return (text: Uint8Array) => look(reader.read(text), ROOT);
    },
    { givesNulls: true, rawTexts: 1 },
  );

const isWild = ({ constant }: Argument): boolean => typeof constant === 'string' && parsePath(constant).isWild;

/** The same of the value at a path. It gives a list for a list of paths, and for a path with a wildcard. */
const atPath = (returns: SqlType, look: Look, missing: Value = null): ScalarOverload =>
  prepared(
    ([document, path]) => {
      if (!path) return undefined;
      if (path.type.kind === 'list') return takesJson([document], [listType(VARCHAR)], listType(returns));
      const pathType = path.type.kind === 'integer' ? BIGINT : VARCHAR;
      return takesJson([document], [pathType], isWild(path) ? listType(returns) : returns);
    },
    (site) => {
      const reader = new DocumentReader();
      const lookAt = (tape: Tape, path: Path): Value => {
        const token = findOne(tape, path);
        return token === undefined ? missing : look(tape, token);
      };
      if (site.args[1].type.kind === 'list') {
        const parsers: ((path: string) => Path)[] = [];
        return (text: Uint8Array, paths: readonly (string | null)[]) => {
          const tape = reader.read(text);
          return paths.map((path, i) =>
            path === null ? null : lookAt(tape, (parsers[i] ??= rememberLast(tamePath))(path)),
          );
        };
      }
      const givesList = sameType(site.returns, listType(returns));
      const parse = rememberLast(givesList ? parsePath : tamePath);
      return (text: Uint8Array, path: string | bigint) => {
        const tape = reader.read(text);
        return givesList ? findAll(tape, parse(path)).map((token) => look(tape, token)) : lookAt(tape, parse(path));
      };
    },
    { givesNulls: true, rawTexts: 1 },
  );

const anywhere = (returns: SqlType, look: Look): ScalarOverload[] => [ofDocument(returns, look), atPath(returns, look)];

const kindNames = new Map([
  [tokens.NULL_TOKEN, 'NULL'],
  [tokens.BOOLEAN_TOKEN, 'BOOLEAN'],
  [tokens.STRING_TOKEN, 'VARCHAR'],
  [tokens.ARRAY_TOKEN, 'ARRAY'],
  [tokens.OBJECT_TOKEN, 'OBJECT'],
]);

export function typeAt(tape: Tape, token: number): string {
  const name = kindNames.get(tape.words[token]);
  if (name) return name;
  const text = textOf(tape, token);
  if (!/^-?\d{1,20}$/.test(text)) return 'DOUBLE';
  const value = BigInt(text);
  if (text[0] === '-') return BigInt.asIntN(64, value) === value ? 'BIGINT' : 'DOUBLE';
  return BigInt.asUintN(64, value) === value ? 'UBIGINT' : 'DOUBLE';
}

const itemsAt = (tape: Tape, token: number, kind: number): number[] =>
  tape.words[token] === kind ? childrenOf(tape, token) : [];

const isScalar = (kind: number): boolean => kind !== tokens.NULL_TOKEN && kind < tokens.ARRAY_TOKEN;

export const extractionFunctions = [
  scalar(
    'json_extract(json, path)',
    'The JSON at a path (`$.a[0]`, `$.a[#-1]`), a pointer (`/a/0`), a key or an index; also `json -> path`. ' +
      'Here and below, a list of paths or a wildcard (`$.a[*]`, `$.*`, `$..a`) gives a list.',
    [atPath(JSON_TEXT, jsonAt)],
    { aliases: ['json_extract_path'] },
  ),
  scalar(
    'json_extract_string(json, path)',
    'The same as text: a string loses its quotes, and `null` is NULL; also `json ->> path`.',
    [atPath(VARCHAR, (tape, token) => (tape.words[token] === tokens.NULL_TOKEN ? null : plainTextAt(tape, token)))],
    { aliases: ['json_extract_path_text'] },
  ),
  scalar('json_value(json, path)', 'The JSON at a path if that is a string, a number or a boolean.', [
    atPath(VARCHAR, (tape, token) => (isScalar(tape.words[token]) ? jsonAt(tape, token) : null)),
  ]),
  scalar('json_exists(json, path)', 'Whether there is a value at a path.', [atPath(BOOLEAN, () => true, false)]),
  scalar(
    'json_type(json[, path])',
    'OBJECT, ARRAY, VARCHAR, UBIGINT, BIGINT, DOUBLE, BOOLEAN or NULL.',
    anywhere(VARCHAR, typeAt),
  ),
  scalar(
    'json_keys(json[, path])',
    "An object's keys; none for any other value.",
    anywhere(listType(VARCHAR), (tape, token) =>
      itemsAt(tape, token, tokens.OBJECT_TOKEN).map((at) => keyOf(tape, at)),
    ),
  ),
  scalar(
    'json_array_length(json[, path])',
    "The number of an array's elements; 0 for any other value.",
    anywhere(UBIGINT, (tape, token) => BigInt(itemsAt(tape, token, tokens.ARRAY_TOKEN).length)),
  ),
  scalar('json_valid(text)', 'Whether the text is JSON.', [
    prepared(
      (args) => takesJson(args.slice(0, 1), [], BOOLEAN),
      () => {
        const reader = new DocumentReader();
        return (text: Uint8Array) => !(reader.attempt(text) instanceof MalformedJson);
      },
      { rawTexts: 1 },
    ),
  ]),
  scalar('json(text)', 'The JSON without needless space.', [ofDocument(JSON_TEXT, jsonAt)]),
  scalar('json_pretty(json)', 'The JSON on indented lines.', [
    ofDocument(VARCHAR, (tape, token) => jsonAt(tape, token, '    ')),
  ]),
];
