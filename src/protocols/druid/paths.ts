/** JSONPath, as far as it names fields and elements. */
import { quoteString } from '../../sql/names';
import { unsupported } from '../body';
import { asJson, columnTerm, each, NULL, term, type Term } from './terms';

/** A field's name, an element's index, or null for every element. */
export type Step = string | number | null;

const STEP = /\.([^.[\]*()?]+)|\['([^']*)'\]|\["([^"]*)"\]|\[(-?\d+|\*)\]/gy;

export function parsePath(path: string): Step[] {
  const matches = [...path.slice(1).matchAll(STEP)];
  if (`$${matches.map(([step]) => step).join('')}` !== path)
    throw unsupported(`The path "${path}"`, "A path is $ followed by .name, ['name'], [0] or [*].");
  return matches.map(
    ([, bare, single, double, index]) => bare ?? single ?? double ?? (index === '*' ? null : Number(index)),
  );
}

function spell(step: Step): string {
  if (typeof step === 'string') return `.${JSON.stringify(step)}`;
  return step === null ? '[*]' : `[${step < 0 ? '#' : ''}${step}]`;
}

/** The part of a value at a path. In a nested column that is a field, and only its stripes are read. */
export function atPath(value: Term, path: readonly Step[]): Term {
  if (path.length === 0) return value;
  const [[step, ...rest], { sql, type }] = [path, value];
  if (type?.kind === 'struct') {
    const field = type.fields.find(({ name }) => name === step);
    return field ? atPath(columnTerm(`struct_extract(${sql}, ${quoteString(field.name)})`, field.type), rest) : NULL;
  }
  if (type?.kind === 'list') {
    if (typeof step === 'string') return NULL;
    if (step !== null)
      return atPath(columnTerm(`list_extract(${sql}, ${step < 0 ? step : step + 1})`, type.element), rest);
    let isNested = false;
    const found = each(value, (element) => {
      const part = atPath(columnTerm(element.sql, type.element), rest);
      isNested = !!part.isList;
      return part;
    });
    return isNested ? term(found.kind, `flatten(${found.sql})`, true) : found;
  }
  if (value.kind !== 'json') return NULL;
  const spelled = quoteString(`$${path.map(spell).join('')}`);
  return term('json', `json_extract(${asJson(value).sql}, ${spelled})`, path.includes(null));
}
