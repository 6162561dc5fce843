/** DuckDB's functions that read files, and their named options as ours. */
import { LochanError } from '../../core/errors';
import type { ReadOptions } from '../../sources/options';
import type { TableExpressionOf } from '../../sql/ast';
import { lowerCase, renamed, translateOptions, type Translation } from '../../sql/named-options';

type Translations = Readonly<Record<string, Translation>>;

/** For an option that asks for what we do anyway, such as reading every row to find the types. */
const ignored: Translation = () => ({});
const only =
  (...values: unknown[]): Translation =>
  (value) =>
    values.includes(lowerCase(value)) ? {} : undefined;

const flag =
  (name: string): Translation =>
  (value) => ({ [name]: value === 0 || value === 1 ? Boolean(value) : value });

const delimiter: Translation = (value) => ({ delimiter: value === '\\t' ? '\t' : value });

/** Dates are read in all their usual spellings, so a format tells only whether the day or the month comes first. */
const dateFormat: Translation = (value) => {
  const [, first, time = ''] = /^%-?([dmY])[-/. ]%-?[dmbB][-/. ]%-?[dYy](?:[ T](.*))?$/.exec(String(value)) ?? [];
  if (!first || /^%Y.%-?d/.test(String(value)) || !/^(%-?[HI]:%M(:%S(\.%[fg])?)? ?(%p|%z|Z)?)?$/.test(time))
    return undefined;
  return first === 'Y' ? {} : { dateOrder: first === 'd' ? 'dmy' : 'mdy' };
};

/** Unlike `types`, it lists all the columns. */
const columns: Translation = (value) => ({ types: value, columns: Object.keys(value ?? {}) });

const common: Translations = {
  union_by_name: ignored,
  hive_partitioning: flag('hivePartitioning'),
  filename: flag('filename'),
};

const inferred: Translations = {
  ...common,
  auto_detect: ignored,
  sample_size: ignored,
  compression: only('auto', 'auto_detect', 'gzip', 'none', 'uncompressed'),
  ignore_errors: only(false),
  columns,
};

const csv: Translations = {
  ...inferred,
  delim: delimiter,
  sep: delimiter,
  delimiter,
  quote: renamed('quote'),
  escape: only('"', ''),
  header: flag('header'),
  skip: renamed('skipRows'),
  encoding: renamed('encoding'),
  nullstr: (value) => ({ nullWords: [value].flat() }),
  null_padding: flag('padRows'),
  decimal_separator: renamed('decimal'),
  dateformat: dateFormat,
  timestampformat: dateFormat,
  all_varchar: flag('allText'),
  names: renamed('names'),
  column_names: renamed('names'),
  types: renamed('types'),
  dtypes: renamed('types'),
  column_types: renamed('types'),
  columns: (value) => ({ types: value, names: Object.keys(value ?? {}) }),
  new_line: ignored,
  parallel: ignored,
  max_line_size: ignored,
  strict_mode: only(true),
};

const json: Translations = {
  ...inferred,
  format: only('auto', 'array', 'newline_delimited', 'nd', 'unstructured'),
  records: only('auto', 'true', true),
  maximum_object_size: ignored,
};

const xlsx: Translations = {
  ...common,
  sheet: renamed('sheet'),
  header: flag('header'),
  all_varchar: flag('allText'),
  ignore_errors: only(false),
};

const parquet: Translations = { ...common, binary_as_string: only(false), file_row_number: only(false) };

export const fileReaders = new Map<string, readonly [ReadOptions['format'], Translations]>([
  ['read_parquet', ['parquet', parquet]],
  ['parquet_scan', ['parquet', parquet]],
  ['read_csv', ['csv', csv]],
  ['read_csv_auto', ['csv', csv]],
  ['read_json', ['json', json]],
  ['read_json_auto', ['json', json]],
  ['read_ndjson', ['json', json]],
  ['read_ndjson_auto', ['json', json]],
  ['read_xlsx', ['xlsx', xlsx]],
  ['read_arrow', ['arrow', common]],
]);

/** The files that a call of one of these functions names, and how to read them. */
export function filesRead(call: TableExpressionOf<'function'>): { urls: string[]; options: ReadOptions } | undefined {
  const [format, translations] = fileReaders.get(call.name) ?? [];
  if (!translations) return undefined;
  const items = call.args.flatMap((arg) => (arg.kind === 'list' ? arg.items : arg));
  const urls = items.flatMap((item) => (item.kind === 'string' ? item.value : []));
  if (call.args.length !== 1 || urls.length === 0 || urls.length < items.length) {
    const message = `${call.name}() takes a URL in single quotes or a list of them, and then options by name.`;
    throw new LochanError('invalid_argument', message, call.span);
  }
  return { urls, options: { format, ...translateOptions(call.options, translations, `${call.name}()`) } };
}
