/** Columns whose values stand in the paths of files, as `year=2024/`. */
import { parserOf } from '../../core/parse';
import { BIGINT, DATE, TIMESTAMP, VARCHAR, type Field, type SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import { describeUrl } from '../http/url';
import { LOCAL_SCHEME } from '../leaf';
import { unescapePath } from '../listing/location';
import type { ReadOptions } from '../options';
import type { ListedFile } from '../origin';

export interface PathColumn extends Field {
  /** One for each file. */
  readonly values: readonly Value[];
}

const NULL_WORDS = ['__HIVE_DEFAULT_PARTITION__', 'NULL'];

/** A number with a leading zero is a code, and stays text. */
const SPELLINGS: readonly (readonly [RegExp, SqlType])[] = [
  [/^(0|-?[1-9]\d*)$/, BIGINT],
  [/^\d{4}-\d\d-\d\d$/, DATE],
  [/^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?$/, TIMESTAMP],
];

function typed(name: string, texts: readonly (string | null)[]): PathColumn {
  for (const [spelling, type] of SPELLINGS) {
    if (!texts.every((text) => text === null || spelling.test(text))) continue;
    const parse = parserOf(type, 'UTC');
    const values = texts.map((text) => (text === null ? null : parse(text)));
    if (values.every((value) => value !== undefined)) return { name, type, values };
  }
  return { name, type: VARCHAR, values: texts };
}

/** A file as messages and tables may show it. */
export const describeFile = ({ url, path }: ListedFile): string =>
  url.startsWith(LOCAL_SCHEME) ? path : describeUrl(url);

export function pathColumns(files: readonly ListedFile[], options: ReadOptions): PathColumn[] {
  const found = new Map<string, { name: string; texts: (string | null)[] }>();
  for (const [index, { path }] of options.hivePartitioning === false ? [] : files.entries()) {
    for (const [, key, value] of path.matchAll(/(?<=^|\/)([^/=]+)=([^/]*)(?=\/)/g)) {
      const name = unescapePath(key);
      const column = found.get(name.toLowerCase()) ?? { name, texts: files.map(() => null) };
      found.set(name.toLowerCase(), column);
      column.texts[index] = NULL_WORDS.includes(value) ? null : unescapePath(value);
    }
  }
  const columns = [...found].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, { name, texts }]) => typed(name, texts));
  return options.filename
    ? [{ name: 'filename', type: VARCHAR, values: files.map(describeFile) }, ...columns]
    : columns;
}
