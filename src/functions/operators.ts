import { macro, scalar, taking } from './entries';
import {
  identities,
  negations,
  numberDifferences,
  numberProducts,
  numberQuotients,
  numberRatios,
  numberRemainders,
  numberSums,
} from './numbers/arithmetic';
import { timeDifferences, timeSums } from './time/arithmetic';
import { intervalDifferences, intervalProducts, intervalRatio, intervalSum } from './time/intervals';

export const operators = [
  scalar(
    'a + b',
    'Adds numbers, intervals, days to a date, an interval to a date or time, or a time to a date.',
    [...numberSums, intervalSum, ...timeSums, ...identities],
    { name: '+', aliases: ['add', 'date_add'] },
  ),
  scalar(
    'a - b',
    'Subtracts or negates. Two dates give days, and two timestamps an interval.',
    [...numberDifferences, ...timeDifferences, ...negations, ...intervalDifferences],
    { name: '-', aliases: ['subtract'] },
  ),
  scalar('a * b', 'Multiplies numbers, or an interval by a number.', [...numberProducts, ...intervalProducts], {
    name: '*',
    aliases: ['multiply'],
  }),
  scalar('a / b', 'Divides in floating point, or an interval by a number.', [...numberRatios, intervalRatio], {
    name: '/',
  }),
  scalar('a // b', 'Divides integers, rounding towards zero; NULL if `b` is zero.', numberQuotients, {
    name: '//',
    aliases: ['divide'],
  }),
  scalar('a % b', 'The remainder, with the sign of `a`.', numberRemainders, { name: '%', aliases: ['mod'] }),
  macro(
    'fdiv(a, b)',
    'Divides, rounding down.',
    taking(2, ({ call }, [a, b]) => call('floor', call('/', a, b))),
  ),
  macro(
    'fmod(a, b)',
    'The remainder, with the sign of `b`.',
    taking(2, ({ call }, [a, b]) => call('-', a, call('*', b, call('fdiv', a, b)))),
  ),
];
