/** Splits a double into two halves whose products are exact. */
const SPLITTER = 2 ** 27 + 1;
/** Far above the relative error of a correction, and so small that few results lie within it of a tie. */
const MARGIN = 2 ** -40;

/** What rounding took from the product of two doubles (Dekker, 1971). */
function productError(a: number, b: number): number {
  const aHigh = SPLITTER * a - (SPLITTER * a - a);
  const bHigh = SPLITTER * b - (SPLITTER * b - b);
  return aHigh * bHigh - a * b + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

/**
 * The double nearest to `(head * shift + tail) / divisor`, or NaN where that is too close to call. All four are exact
 * integers, and the dividend is below 10^22. It reads the 17 digits that programs print for a double without making
 * a string of them.
 */
export function nearestQuotient(head: number, shift: number, tail: number, divisor: number): number {
  const dividend = head * shift;
  const quotient = dividend / divisor;
  const remainder = dividend - quotient * divisor - productError(quotient, divisor);
  const correction = (remainder + (productError(head, shift) + tail)) / divisor;
  const result = quotient + correction * (1 + MARGIN);
  return result === quotient + correction * (1 - MARGIN) ? result : NaN;
}
