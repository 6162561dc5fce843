/** The steps that make new values from one column. Each is one entry, from which its dialog is made. */
import { LochanError } from '../../core/errors';
import { fieldName, isNested } from '../../core/nested';
import { isNumeric, type SqlType } from '../../core/types';
import { spellName, quoteString } from '../../sql/names';
import { CONVERSION } from './conversion';
import { literal, valuesCondition } from './expressions';
import { byPlace, choice, type Input, type Transform, type Values } from './inputs';

const isText = ({ kind }: SqlType): boolean => kind === 'varchar';

function whole(text: string, least = -Infinity): number {
  if (/^-?\d+$/.test(text) && Number(text) >= least) return Number(text);
  throw new LochanError('invalid_argument', `Give a whole number${least > -Infinity ? ` from ${least}` : ''}.`);
}

const SPLIT: Transform = {
  label: 'Split',
  fits: isText,
  inputs: (_, { into }) => [
    { name: 'separator', label: 'Separator', initial: ' ' },
    choice('by', 'Read it as', { text: 'Exact text', pattern: 'A regular expression' }),
    choice('into', 'Into', { columns: 'Columns', list: 'A list', rows: 'Rows' }),
    into === 'columns' && { name: 'count', label: 'Columns', initial: '2' },
  ],
  write(x, { separator, by, into, count }) {
    const pieces = `${by === 'text' ? 'string_split' : 'regexp_split_to_array'}(${x}, ${quoteString(separator)})`;
    if (into !== 'columns') return into === 'list' ? pieces : `unnest(${pieces})`;
    return Array.from({ length: Math.min(whole(count, 1), 100) }, (_, index) => `${pieces}[${index + 1}]`);
  },
};

const DATE_PARTS = {
  year: 'Year',
  quarter: 'Quarter',
  month: 'Month',
  week: 'Week',
  day: 'Day',
  dayname: 'Day of the week',
};
const TIME_PARTS = { hour: 'Hour', minute: 'Minute' };
const STARTS = {
  'start of month': 'Start of the month',
  'start of week': 'Start of the week',
  'start of day': 'Start of the day',
};

function extractInputs(type: SqlType, { by }: Values): (Input | false)[] {
  switch (type.kind) {
    case 'varchar':
      return [
        choice('by', 'By', {
          ...(type.isJson && { path: '' }),
          position: 'Position',
          pattern: 'Regular expression',
          path: 'JSON path',
        }),
        by === 'position' && { name: 'start', label: 'Start at', initial: '1' },
        by === 'position' && { name: 'length', label: 'Characters', initial: '3' },
        by === 'pattern' && { name: 'pattern', label: 'Pattern', initial: '\\d+' },
        by === 'pattern' && { name: 'group', label: 'Group', initial: '0' },
        by === 'path' && { name: 'path', label: 'Path', initial: '$' },
      ];
    case 'list':
      return [{ name: 'place', label: 'Element', initial: '1' }];
    case 'map':
      return [{ name: 'key', label: 'Key', initial: '' }];
    case 'struct':
      return [choice('field', 'Field', byPlace(type.fields.map(fieldName)))];
    default:
      return [
        choice('part', 'Part', {
          ...(type.kind !== 'time' && { ...DATE_PARTS, ...STARTS }),
          ...(type.kind !== 'date' && TIME_PARTS),
        }),
      ];
  }
}

/** A struct's field, by its position from 0. */
export const fieldOf = (x: string, { fields }: SqlType & { kind: 'struct' }, index: number): string =>
  fields[index].name ? `${x}.${spellName(fields[index].name)}` : `${x}[${index + 1}]`;

const EXTRACT: Transform = {
  label: 'Extract',
  fits: (type) => isNested(type) || ['varchar', 'date', 'time', 'timestamp', 'timestamptz'].includes(type.kind),
  inputs: extractInputs,
  suffix: ({ field, part, key, place }, type) =>
    type.kind === 'struct'
      ? fieldName(type.fields[+field], +field)
      : (part?.replace(/.* /, '') ?? (key || place) ?? 'part'),
  write(x, { by, start, length, pattern, group, path, place, key, field, part }, type) {
    if (type.kind === 'list') return `${x}[${whole(place)}]`;
    if (type.kind === 'map') return `${x}[${literal(key, type.key)}]`;
    if (type.kind === 'struct') return fieldOf(x, type, +field);
    if (type.kind !== 'varchar')
      return part in STARTS ? `date_trunc('${part.replace(/.* /, '')}', ${x})` : `${part}(${x})`;
    if (by === 'position') return `substr(${x}, ${whole(start)}, ${whole(length, 0)})`;
    if (by === 'path') return `json_extract_string(${x}, ${quoteString(path)})`;
    return `regexp_extract(${x}, ${quoteString(pattern)}${whole(group, 0) ? `, ${group}` : ''})`;
  },
};

const REPLACE: Transform = {
  label: 'Replace',
  fits: (type) => !isNested(type) && type.kind !== 'null',
  inputs: (type, { match, by }) => [
    choice('match', 'Replace', {
      ...(isText(type) && { text: 'Text within a value', pattern: 'Matches of a regular expression' }),
      value: 'A whole value',
      null: 'NULL',
    }),
    match !== 'null' && { name: 'find', label: 'Find', initial: isNumeric(type) ? '0' : '' },
    match === 'value' && choice('by', 'By', { value: 'Another value', null: 'NULL' }),
    (match !== 'value' || by !== 'null') && { name: 'other', label: 'With', initial: isNumeric(type) ? '0' : '' },
  ],
  write(x, { match, find, by, other }, type) {
    if (match === 'text') return `replace(${x}, ${quoteString(find)}, ${quoteString(other)})`;
    if (match === 'pattern') return `regexp_replace(${x}, ${quoteString(find)}, ${quoteString(other)}, 'g')`;
    if (match === 'null') return `coalesce(${x}, ${literal(other, type)})`;
    if (by === 'null') return `nullif(${x}, ${literal(find, type)})`;
    return `CASE WHEN ${valuesCondition(x, type, [find], true)} THEN ${literal(other, type)} ELSE ${x} END`;
  },
};

const TRIM: Transform = {
  label: 'Trim',
  fits: isText,
  inputs: () => [
    choice('side', 'From', { trim: 'Both ends', ltrim: 'The start', rtrim: 'The end' }),
    { name: 'characters', label: 'Characters', initial: '', placeholder: 'Spaces' },
  ],
  write: (x, { side, characters }) => `${side}(${x}${characters && `, ${quoteString(characters)}`})`,
};

const CASE: Transform = {
  label: 'Change case',
  fits: isText,
  inputs: () => [choice('to', 'To', { lower: 'lower case', upper: 'UPPER CASE', initcap: 'Title Case' })],
  write: (x, { to }) => `${to}(${x})`,
};

export const TRANSFORMS: readonly Transform[] = [CONVERSION, SPLIT, EXTRACT, REPLACE, TRIM, CASE];
