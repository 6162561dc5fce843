/** A view as the parameters of an address, and back. Damage costs only the part that it is in. */
import * as v from 'valibot';
import { blankView, viewSchema, type View } from './view';

export type Params = Readonly<Record<string, string | undefined>>;

export interface Reading<Value> {
  readonly value: Value;
  /** What was left out, and why. */
  readonly notices: readonly string[];
}

const PARTS = {
  filters: 'a filter',
  splits: 'a split',
  measures: 'a measure',
  pins: 'a leaderboard',
  definitions: 'a definition',
  look: 'the kind of view',
  zone: 'the time zone',
  compare: 'the comparison',
  percent: 'the percentages',
  title: 'the title',
  source: 'the source line',
} satisfies Record<Exclude<keyof View, 'dataset'>, string>;

type Part = keyof typeof PARTS;

const PART_NAMES = Object.keys(PARTS) as Part[];
const LISTS: readonly Part[] = ['filters', 'splits', 'measures', 'pins', 'definitions'];

/** Without the dataset, which is in the address's path. */
export function toParams(view: Partial<View>): Record<string, string> {
  return Object.fromEntries(
    PART_NAMES.flatMap((part) => {
      const value = view[part];
      return value?.length ? [[part, typeof value === 'string' ? value : JSON.stringify(value)]] : [];
    }),
  );
}

const jsonList = v.pipe(v.string(), v.parseJson(), v.array(v.unknown()));

/** Keeps whatever is valid. */
export function readView(dataset: string, given: Readonly<Partial<Record<Part, unknown>>>): Reading<View> {
  const view: Record<string, unknown> = blankView(dataset);
  const lost = new Set<string>();
  for (const part of PART_NAMES) {
    const value = given[part];
    if (value === undefined) continue;
    const take = (candidate: unknown): void => {
      const { success, output } = v.safeParse(viewSchema.entries[part], candidate);
      if (success) view[part] = output;
      else lost.add(PARTS[part]);
    };
    if (!Array.isArray(value) || v.is(viewSchema.entries[part], value)) take(value);
    else for (const item of value) take([...((view[part] as unknown[] | undefined) ?? []), item]);
  }
  const parts = new Intl.ListFormat('en').format(lost);
  return { value: view as View, notices: lost.size ? [`Left out because it could not be read: ${parts}.`] : [] };
}

export function fromParams(dataset: string, params: Params): Reading<View> {
  const given = PART_NAMES.map((part) => {
    const text = params[part];
    const list = LISTS.includes(part) ? v.safeParse(jsonList, text) : undefined;
    return [part, list?.success ? list.output : text];
  });
  return readView(dataset, Object.fromEntries(given));
}
