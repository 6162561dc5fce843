/** A workspace as one JSON value, which a file or a link carries. */
import * as v from 'valibot';
import { LochanError } from '../../core/errors';
import { HEIGHTS, WIDTHS } from '../dashboards/dashboard';
import { viewSchema } from '../explore/state/view';

const text = v.pipe(v.string(), v.nonEmpty('It is empty'));
const listOf = <Item extends v.GenericSchema>(item: Item) => v.optional(v.array(item), []);
const namedOnce = <Item extends v.GenericSchema<unknown, { name: string }>>(item: Item) =>
  v.pipe(
    listOf(item),
    v.checkItems(
      ({ name }, index, all) => all.findIndex((other) => other.name.toLowerCase() === name.toLowerCase()) === index,
      'An earlier one has the same name',
    ),
  );

const { filters, splits, measures, pins, zone } = viewSchema.entries;
const statement = v.strictObject({ name: text, sql: text });

export const hostSchema = v.pipe(v.string(), v.regex(/^(http|ws)s?:\/\//i, 'It must start with https://'), v.url());

const manifestSchema = v.strictObject({
  version: v.optional(v.literal(1, 'This Lochan reads version 1')),
  title: v.optional(text),
  hosts: listOf(hostSchema),
  sources: namedOnce(
    v.strictObject({
      name: text,
      url: v.union([text, v.pipe(v.array(text), v.nonEmpty())], 'It must be a URL or a list of them'),
      /** A bucket or a folder, whose files are datasets. */
      space: v.optional(v.boolean()),
      /** The engine checks them. */
      options: v.optional(v.record(v.string(), v.unknown())),
    }),
  ),
  views: namedOnce(v.strictObject({ ...statement.entries, columns: listOf(text) })),
  reflections: listOf(
    v.pipe(
      v.strictObject({ dataset: text, name: text, url: v.optional(text), using: v.optional(text) }),
      v.check(({ url, using }) => !url !== !using, 'It needs either url or using'),
    ),
  ),
  queries: namedOnce(statement),
  /** The explorer's saved views. */
  charts: namedOnce(
    v.strictObject({
      ...viewSchema.entries,
      name: text,
      filters: v.optional(filters, []),
      splits: v.optional(splits, []),
      measures: v.optional(measures, []),
      pins: v.optional(pins, []),
    }),
  ),
  dashboards: namedOnce(
    v.strictObject({
      name: text,
      tiles: v.array(
        v.strictObject({
          chart: text,
          width: v.optional(v.picklist(Object.keys(WIDTHS).map(Number)), 6),
          height: v.optional(v.picklist(HEIGHTS), 'medium'),
        }),
      ),
      filters: v.optional(filters, []),
      zone,
    }),
  ),
});

export type Manifest = v.InferOutput<typeof manifestSchema>;
export type ManifestInput = v.InferInput<typeof manifestSchema>;

export const faultIn = (field: string, cause: string): LochanError =>
  new LochanError('invalid_argument', `${field}: ${cause.replace(/\.?$/, '.')}`);

/** Names the first field at fault, as `sources[2].url`. `root` is what the value itself is called. */
export function checked<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  root = '',
): v.InferOutput<Schema> {
  const { success, output, issues } = v.safeParse(schema, value, { abortEarly: true });
  if (success) return output;
  const [{ path = [], expected, received, message }] = issues;
  const steps = path.map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${key}`));
  const cause =
    expected === 'never'
      ? 'There is no such field'
      : received === 'undefined'
        ? 'It is missing'
        : message.slice(0, 200);
  throw faultIn((root + steps.join('')).replace(/^\./, '') || 'The manifest', cause);
}

export const byName = <Item extends { name: string }>(items: readonly Item[], name: string): Item | undefined =>
  items.find((item) => item.name.toLowerCase() === name.toLowerCase());

export function readManifest(json: string): Manifest {
  const value = checked(v.pipe(v.string(), v.parseJson()), json);
  if (Array.isArray(value)) throw faultIn('The manifest', 'It must be an object, not a list');
  const manifest = checked(manifestSchema, value);
  for (const [index, { tiles }] of manifest.dashboards.entries()) {
    const place = tiles.findIndex(({ chart }) => !byName(manifest.charts, chart));
    if (place >= 0)
      throw faultIn(`dashboards[${index}].tiles[${place}].chart`, `There is no chart "${tiles[place].chart}"`);
  }
  return manifest;
}
