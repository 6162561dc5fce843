import { nullWhere } from '../../codegen/value';
import { LochanError } from '../../core/errors';
import { showValue } from '../../core/format';
import { isNested } from '../../core/nested';
import { isNumeric, sameType, typeName, type SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import type { ScalarOverload } from '../definition';
import { emitted, prepared, takes, type Emit, type Traits } from '../entries';
import { jsonConversion } from '../json/conversion';
import type { Conversion } from './conversion';
import { numberConversion } from './numbers';
import { sketchConversion } from './sketches';
import { textConversion } from './text';
import { timeConversion } from './time';

const isNumberLike = (type: SqlType): boolean => isNumeric(type) || type.kind === 'boolean';

function conversionOf(from: SqlType, to: SqlType, orNull: boolean): Conversion | undefined {
  if (from.kind === 'null') return { total: true, emit: (emitter) => ({ value: emitter.null(to) }) };
  if (sameType(from, to)) return { total: true, range: (range) => range, emit: (_, value) => ({ value }) };
  if ((from.isJson && to.kind !== 'null') || to.isJson) return jsonConversion(from, to, orNull);
  if (to.kind === 'null') return undefined;
  if (to.sketch || (from.sketch && to.kind === 'blob')) return sketchConversion(from, to, orNull);
  if (isNested(from) || isNested(to)) return textConversion(from, to);
  if (isNumberLike(from) && isNumberLike(to)) return numberConversion(from, to);
  return textConversion(from, to) ?? timeConversion(from, to);
}

const expectedText: Partial<Record<SqlType['kind'], string>> = {
  date: 'YYYY-MM-DD',
  time: 'HH:MM:SS',
  timestamp: 'YYYY-MM-DD HH:MM:SS',
  timestamptz: 'YYYY-MM-DD HH:MM:SS, with an optional offset or zone',
  interval: "counts and units, such as '1 day 2 hours'",
  list: '[a, b]',
  struct: '{name: value, …}',
  map: '{key=value, …} with different keys',
  blob: 'ASCII, with other bytes as \\xFF',
};

function castError(value: Value, from: SqlType, to: SqlType): LochanError {
  const expected = expectedText[to.kind];
  const isText = from.kind === 'varchar' || from.kind === 'blob';
  const cause = isText ? (expected ? `: expected ${expected}` : '') : ': it is out of range';
  const message = `Could not convert ${showValue(value, from)} to ${typeName(to)}${cause}. TRY_CAST gives NULL instead.`;
  return new LochanError('conversion', message);
}

/** The cast from one type to another, if there is one. With `orNull`, a value that does not convert gives NULL. */
export function castOverload(from: SqlType, to: SqlType, orNull: boolean): ScalarOverload | undefined {
  const conversion = conversionOf(from, to, orNull);
  if (!conversion) return undefined;
  const { total = false, range, period, shortcut } = conversion;
  const traits: Traits = {
    total: total || orNull,
    givesNulls: (orNull || from.isJson) && !total,
    range: range && (([arg]) => arg.range && range(arg.range)),
    period: () => period,
    shortcut,
  };

  if ('emit' in conversion) {
    const emit: Emit = (emitter, args, { session }) => {
      const { value, misfit } = conversion.emit(emitter, args[0], session);
      if (orNull) return nullWhere(value, misfit);
      if (misfit) emitter.failIf(misfit, args, (shown: Value) => castError(shown, from, to));
      return value;
    };
    return emitted(takes([from], to), emit, traits);
  }
  return prepared(
    takes([from], to),
    ({ session }) => {
      const convert = conversion.prepare(session);
      return (value) => {
        const result = convert(value);
        if (result === undefined && !orNull) throw castError(value, from, to);
        return result ?? null;
      };
    },
    traits,
  );
}
