/** Reading the JSON of a request. Whatever is wrong with it is told by the path of its field. */
import * as v from 'valibot';
import { LochanError } from '../core/errors';
import { ARRAY_TOKEN, childrenOf, keyOf, OBJECT_TOKEN, STRING_TOKEN, textOf, type Tape } from '../core/json/tape';
import { didYouMean } from '../core/suggest';
import { DocumentReader, ROOT } from '../functions/json/document';

export type Reader<T> = v.GenericSchema<unknown, T>;
type Parsed<Entries extends v.ObjectEntries> = v.InferOutput<v.StrictObjectSchema<Entries, undefined>>;

const DEEPEST = 200;

export const invalid = (message: string): LochanError => new LochanError('invalid_argument', message);
export const unsupported = (what: string, advice = ''): LochanError =>
  new LochanError('unsupported', `${what} is not supported.${advice && ` ${advice}`}`);

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A whole number that a double would round becomes its text, which is taken wherever a number is. */
function exactValue(tape: Tape, token: number): unknown {
  const children = childrenOf(tape, token);
  const kind = tape.words[token];
  if (kind === ARRAY_TOKEN) return children.map((child) => exactValue(tape, child));
  if (kind === OBJECT_TOKEN) return Object.fromEntries(children.map((at) => [keyOf(tape, at), exactValue(tape, at)]));
  const text = textOf(tape, token);
  return kind === STRING_TOKEN || (/^-?\d+$/.test(text) && !Number.isSafeInteger(+text)) ? text : JSON.parse(text);
}

function checkDepth(value: unknown, depth: number): void {
  if (typeof value !== 'object' || !value) return;
  if (depth > DEEPEST) throw new LochanError('limit_exceeded', `A body can be nested ${DEEPEST} levels deep at most.`);
  for (const item of Object.values(value)) checkDepth(item, depth + 1);
}

export function parseJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw invalid(text ? `The body is not JSON: ${(error as Error).message}` : 'The request needs a body of JSON.');
  }
  checkDepth(value, 1);
  return /\d{16}/.test(text) ? exactValue(new DocumentReader().read(text), ROOT) : value;
}

function describe({ type, expected, received, message, path }: v.BaseIssue<unknown>): string {
  const name = (path ?? []).map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
  const field = name ? `The field "${name.replace(/^\./, '')}"` : 'The body';
  if (expected === 'never') return `${field} is not supported.${message}`;
  if (received === 'undefined') return `${field} is required.`;
  if (type === 'raw_transform') return `${field} is not valid. ${message}`;
  const given = received.slice(0, 80);
  if (type === 'picklist') return `${field} cannot be ${given}. The supported values are ${expected}.`;
  if (type === 'check') return `${field} must be ${message}.`;
  return `${field} must be ${type === 'custom' ? message : expected}, not ${given}.`;
}

export function read<T>(reader: Reader<T>, value: unknown): T {
  const result = v.safeParse(reader, value, { abortEarly: true });
  if (result.success) return result.output;
  throw invalid(describe(result.issues[0]));
}

export const readBody = <T>(reader: Reader<T>, { body }: { readonly body: string }): T => read(reader, parseJson(body));

/** Converts what a reader gives. A LochanError on the way is told of the field. */
export const converted = <From, To>(reader: Reader<From>, convert: (value: From) => To): Reader<To> =>
  v.pipe(
    reader,
    v.rawTransform(({ dataset, addIssue, NEVER }) => {
      try {
        return convert(dataset.value);
      } catch (error) {
        if (!(error instanceof LochanError)) throw error;
        addIssue({ message: error.message });
        return NEVER;
      }
    }),
  );

export const record = v.custom<Record<string, unknown>>(isRecord, 'an object');

/** Reads an object as if it had only some of its fields. */
const keeping = <T>(keeps: (key: string, value: unknown) => boolean, reader: Reader<T>): Reader<T> =>
  v.pipe(
    record,
    v.transform((given): unknown => Object.fromEntries(Object.entries(given).filter((entry) => keeps(...entry)))),
    reader,
  );

/** An object with no other fields than these. A field that is null counts as absent. */
export const fields = <Entries extends v.ObjectEntries>(entries: Entries): Reader<Parsed<Entries>> =>
  keeping(
    (_, value) => value !== null,
    v.strictObject(entries, ({ input }) => didYouMean(String(input), Object.keys(entries))) as Reader<Parsed<Entries>>,
  );

export const shape = <Entries extends v.ObjectEntries, T>(
  entries: Entries,
  convert: (parsed: Parsed<Entries>) => T,
): Reader<T> => converted(fields(entries), convert);

interface Variants<T> {
  /** The field that tells which kind an object is. */
  readonly key?: string;
  /** The kind of an object without that field. */
  readonly usual?: string;
  /** For a string in place of the object. */
  readonly short?: Reader<T>;
}

/** An object of one of several kinds, each with its own fields. */
export function variants<T>(
  kinds: Readonly<Record<string, Reader<T>>>,
  { key = 'type', usual, short }: Variants<T> = {},
): Reader<T> {
  const isOwn = (name: string): boolean => name !== key;
  const readers = new Map(Object.entries(kinds).map(([kind, reader]) => [kind, keeping(isOwn, reader)]));
  const refusal = keeping((name) => name === key, v.object({ [key]: v.picklist(Object.keys(kinds)) })) as Reader<T>;
  return v.lazy((input) => {
    if (typeof input === 'string' && short) return short;
    return (isRecord(input) && readers.get((input[key] ?? usual) as string)) || refusal;
  });
}

export const text = v.string();
export const name = v.custom<string>((value) => typeof value === 'string' && value !== '', 'a name');

/** Clients write numbers and flags as text too. */
export const count = (least = 0): Reader<number> =>
  converted(
    v.custom(
      (value) => typeof value !== 'object' && /^\d+$/.test(String(value)) && Number(value) >= least,
      `a whole number from ${least}`,
    ),
    (value) => Math.min(Number(value), Number.MAX_SAFE_INTEGER),
  );

export const boolean = converted(
  v.custom((value) => [true, false, 'true', 'false'].includes(value as string), 'true or false'),
  (value) => String(value) === 'true',
);

export const flag = (usual = false) => v.optional(boolean, usual);
export const list = <T>(item: Reader<T>) => v.optional(v.array(item), []);

export const some = <T>(item: Reader<T>, least = 1): Reader<T[]> =>
  v.pipe(
    v.array(item),
    v.check((items) => items.length >= least, `a list of ${least} or more`),
  );

/** One of some words, in any case. */
export const word = <Word extends string>(...words: Word[]): Reader<Word> =>
  v.pipe(
    converted(text, (given) => words.find((known) => known.toLowerCase() === given.toLowerCase()) ?? given),
    v.picklist(words),
  );

/** A field that is supported only with the value that asks for what happens anyway. */
export const only = (value: string | number | boolean) =>
  v.optional(
    v.custom(
      (given) => String(given).toLowerCase() === String(value).toLowerCase(),
      `${JSON.stringify(value)} (nothing else is supported)`,
    ),
  );

/** Fields that cannot change an answer here, such as those that tune a cluster. */
export const inert = (names: string): Record<never, never> =>
  Object.fromEntries(names.split(/\s+/).map((field) => [field, v.optional(v.unknown())]));
