/** The values in a document as a list of rows. In the FROM clause, the binder unnests it. */
import { ARRAY_TOKEN, childrenOf, keyOf, NULL_TOKEN, TOKEN_WORDS, type Tape } from '../../core/json/tape';
import { listType, structType } from '../../core/nested';
import { JSON_TEXT, UBIGINT, VARCHAR } from '../../core/types';
import type { Value } from '../../core/values';
import type { ScalarOverload } from '../definition';
import { prepared, rememberLast, scalar } from '../entries';
import { DocumentReader, jsonAt } from './document';
import { takesJson, typeAt } from './extraction';
import { findOne, tamePath } from './paths';

const ROW = structType(
  Object.entries({
    key: VARCHAR,
    value: JSON_TEXT,
    type: VARCHAR,
    atom: JSON_TEXT,
    id: UBIGINT,
    parent: UBIGINT,
    fullkey: VARCHAR,
    path: VARCHAR,
  }).map(([name, type]) => ({ name, type })),
);

interface Place {
  readonly token: number;
  readonly key: string | null;
  readonly path: string;
  readonly parent?: Place;
}

const idOf = ({ token }: Place): bigint => BigInt(token / TOKEN_WORDS);

function placesIn(tape: Tape, parent: Place): Place[] {
  const isArray = tape.words[parent.token] === ARRAY_TOKEN;
  return childrenOf(tape, parent.token).map((token, index) => {
    const key = isArray ? String(index) : keyOf(tape, token);
    return { token, key, path: parent.path + (isArray ? `[${key}]` : `.${key}`), parent };
  });
}

const placesFrom = (tape: Tape, place: Place): Place[] => [
  place,
  ...placesIn(tape, place).flatMap((child) => placesFrom(tape, child)),
];

function rowOf(tape: Tape, place: Place, isTree: boolean): Value {
  const { token, key, path, parent } = place;
  const [kind, json] = [tape.words[token], jsonAt(tape, token)];
  const atom = kind === NULL_TOKEN || kind >= ARRAY_TOKEN ? null : json;
  return [
    key,
    json,
    typeAt(tape, token),
    atom,
    idOf(place),
    isTree && parent ? idOf(parent) : null,
    path,
    parent?.path ?? path,
  ];
}

const listing = (isTree: boolean): ScalarOverload =>
  prepared(
    (args) => takesJson(args.slice(0, 1), args.length > 1 ? [VARCHAR] : [], listType(ROW)),
    () => {
      const [reader, parse] = [new DocumentReader(), rememberLast(tamePath)];
      return (text: string, path: string = '$') => {
        const tape = reader.read(text);
        const token = findOne(tape, parse(path));
        if (token === undefined) return [];
        const root = { token, key: null, path };
        const places = isTree || tape.words[token] < ARRAY_TOKEN ? placesFrom(tape, root) : placesIn(tape, root);
        return places.map((place) => rowOf(tape, place, isTree));
      };
    },
  );

export const jsonRowFunctions = [
  scalar(
    'json_each(json[, path])',
    'In the FROM clause, a row for each element or member, with its `key`, `value`, `type`, `atom`, `id`, `parent`, ' +
      '`fullkey` and `path`. Elsewhere, a list of those rows.',
    [listing(false)],
  ),
  scalar('json_tree(json[, path])', 'The same for the value itself and all that is in it.', [listing(true)]),
];
