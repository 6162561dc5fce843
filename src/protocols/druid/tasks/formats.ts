/** Input formats: how a file is read, and the fields that its records then have. */
import * as v from 'valibot';
import { storeFile } from '../../../broker/ingest/store-file';
import { newId } from '../../../core/ids';
import { childrenOf } from '../../../core/nested';
import { typeName, VARCHAR, type Field, type SqlType } from '../../../core/types';
import type { ReadOptions } from '../../../sources/options';
import { quoteString } from '../../../sql/names';
import {
  converted,
  count,
  fields,
  flag,
  inert,
  invalid,
  list,
  name,
  only,
  shape,
  text,
  variants,
  type Reader,
} from '../../body';
import type { Session } from '../../session';
import { plainValue } from '../expressions/arrays';
import { atPath, parsePath, type Step } from '../paths';
import { columnsOf, selectFrom, type Columns, type Source } from '../sources';
import { isJsonText, NULL, term, type Term } from '../terms';

export interface InputFile {
  readonly blob: Blob;
  readonly name: string;
}

/** What the task will do with the fields. */
export interface Uses {
  /** A field that is used only as the timestamp, in ISO 8601. */
  readonly time?: string;
  /** Fields that are stored as text. */
  readonly texts: readonly string[];
}

export interface Input extends Source {
  /** The fields that can be discovered as dimensions, where they are not all. */
  readonly discoverable?: readonly string[];
}

export type Format = (file: InputFile, uses: Uses, session: Session) => Promise<Input>;

/** Stores a file for this task alone. */
async function stage(file: InputFile, options: ReadOptions, session: Session) {
  const { columns, segments, mixed = [] } = await storeFile({ ...file, options, context: session.scope });
  const id = newId();
  const path = session.stage({ id, name: file.name, version: id, columns, segments, stored: true });
  return { from: `${path} AS t`, fields: columns, mixed };
}

const SPELLED = ['date', 'time', 'timestamp', 'uuid'];

/** The type in which strings that look like times stay the strings that they are. */
function asWritten(type: SqlType): SqlType {
  if (type.kind === 'list') return { ...type, element: asWritten(type.element) };
  if (type.kind === 'map') return { ...type, value: asWritten(type.value) };
  if (type.kind === 'struct')
    return { ...type, fields: childrenOf(type).map((field) => ({ ...field, type: asWritten(field.type) })) };
  return SPELLED.includes(type.kind) ? VARCHAR : type;
}

/** The type to read a field in, where the one that was found would change its values. */
function correction({ name, type }: Field, uses: Uses, mixed: readonly string[]): string | undefined {
  if (mixed.some((path) => path === name || path.startsWith(`${name}.`))) return 'JSON';
  if (name === uses.time && /^(date|timestamp)$/.test(type.kind)) return undefined;
  const wanted = type.kind === 'double' && uses.texts.includes(name) ? VARCHAR : asWritten(type);
  return typeName(wanted) === typeName(type) ? undefined : typeName(wanted);
}

/** A field that is a string here and an array there is a multi-value dimension. One with objects stays JSON. */
async function settled(values: Columns, from: string, session: Session): Promise<Columns> {
  const open = [...values].filter(([, value]) => isJsonText(value));
  if (open.length === 0) return values;
  const tests = open.flatMap(([, { sql }]) =>
    ['OBJECT', 'ARRAY'].map((kind) => `bool_or(json_type(${sql}) = '${kind}')`),
  );
  const [found] = await session.values(selectFrom({ from, where: [] }, tests));
  const plain = open.map(([name, value], index): [string, Term] => {
    const [hasObjects, hasArrays] = found.slice(2 * index);
    return [name, hasObjects ? value : plainValue(value, hasArrays ? 'ARRAY<STRING>' : undefined)];
  });
  return new Map([...values, ...plain]);
}

/** The part of jq that is a path. */
const jqPath = converted(text, (expr) => parsePath(`$${expr.replaceAll('.[', '[').replaceAll('[]', '[*]')}`));

const flattenSpec = fields({
  useFieldDiscovery: flag(true),
  fields: list(
    variants<{ readonly name: string; readonly path: readonly Step[] }>(
      {
        root: shape({ name, ...inert('expr') }, (spec) => ({ name: spec.name, path: [spec.name] })),
        path: shape({ name, expr: converted(text, parsePath) }, (spec) => ({ name: spec.name, path: spec.expr })),
        jq: shape({ name, expr: jqPath }, (spec) => ({ name: spec.name, path: spec.expr })),
        tree: shape({ name, nodes: v.array(name) }, (spec) => ({ name: spec.name, path: spec.nodes })),
      },
      { usual: 'root', short: converted(name, (given) => ({ name: given, path: [given] })) },
    ),
  ),
});

const nested = (format: 'json' | 'parquet', more: object): Reader<Format> =>
  shape({ flattenSpec: v.optional(flattenSpec, {}), ...more }, ({ flattenSpec }) => async (file, uses, session) => {
    let staged = await stage(file, { format }, session);
    const corrections = staged.fields.flatMap((field) => {
      const type = format === 'json' && correction(field, uses, staged.mixed);
      return type ? [[field.name, type] as const] : [];
    });
    if (corrections.length > 0) staged = await stage(file, { format, types: Object.fromEntries(corrections) }, session);
    const own = columnsOf(staged.fields, 't');
    const flat = flattenSpec.fields.map(
      ({ name, path: [first, ...rest] }) => [name, atPath(own.get(first as string) ?? NULL, rest)] as const,
    );
    return {
      from: staged.from,
      columns: await settled(new Map([...own, ...flat]), staged.from, session),
      where: [],
      discoverable: flattenSpec.useFieldDiscovery ? undefined : flat.map(([name]) => name),
    };
  });

const delimited = (usual: string): Reader<Format> =>
  shape(
    {
      delimiter: v.optional(text, usual),
      listDelimiter: v.optional(name, '\u0001'),
      columns: list(name),
      findColumnsFromHeader: flag(),
      hasHeaderRow: flag(),
      skipHeaderRows: v.optional(count(), 0),
      tryParseNumbers: only(false),
    },
    (spec): Format => {
      const header = spec.findColumnsFromHeader || spec.hasHeaderRow;
      if (!header && spec.columns.length === 0) throw invalid('Give columns, or set findColumnsFromHeader.');
      const { delimiter, skipHeaderRows: skipRows } = spec;
      const names = header ? undefined : spec.columns;
      const options = {
        format: 'csv',
        delimiter,
        quote: usual === ',' ? '"' : '',
        header,
        names,
        skipRows,
        allText: true,
      } as const;
      return async (file, _, session) => {
        const { from, fields } = await stage(file, options, session);
        const own = [...columnsOf(fields, 't')];
        const separator = quoteString(spec.listDelimiter);
        const tests = own.map(([, { sql }]) => `bool_or(contains(${sql}, ${separator}))`);
        const [areLists] = await session.values(selectFrom({ from, where: [] }, tests));
        const columns = own.map(([name, value], index): [string, Term] => [
          name,
          areLists[index] ? term('string', `string_split(${value.sql}, ${separator})`, true) : value,
        ]);
        return { from, columns: new Map(columns), where: [] };
      };
    },
  );

export const inputFormat = variants<Format>({
  json: nested('json', { keepNullColumns: only(true), ...inert('assumeNewlineDelimited useJsonNodeReader') }),
  parquet: nested('parquet', { binaryAsString: only(false) }),
  csv: delimited(','),
  tsv: delimited('\t'),
});
