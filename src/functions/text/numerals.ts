/** Doubles in fixed and scientific notation, rounded exactly, with a half going to the even digit as it does in C. */

/** A finite number that is not negative, times 10^`digits`, as the nearest integer. */
function scaled(value: number, digits: number): bigint {
  let denominator = 1n;
  for (; !Number.isInteger(value); value *= 2 ** 32) denominator <<= 32n;
  const numerator = BigInt(value) * 10n ** BigInt(Math.max(0, digits));
  denominator *= 10n ** BigInt(Math.max(0, -digits));
  const [whole, twiceRest] = [numerator / denominator, 2n * (numerator % denominator)];
  return whole + BigInt(twiceRest + (whole & 1n) > denominator);
}

function withPoint(integer: bigint, digits: number): string {
  const text = String(integer).padStart(digits + 1, '0');
  return digits ? `${text.slice(0, -digits)}.${text.slice(-digits)}` : text;
}

export function fixedNotation(value: number, digits: number): string {
  // `toFixed` is exact within its limits, but rounds a half up.
  const isHalf = (value * 2 ** (digits + 1)) % 2 === 1;
  return isHalf || value >= 1e21 || digits > 100 ? withPoint(scaled(value, digits), digits) : value.toFixed(digits);
}

/** The power of ten of the first digit, once the value is rounded to `digits` more. */
function exponentOf(value: number, digits: number): number {
  const exponent = Number(value.toExponential(100).split('e')[1]);
  return exponent + Number(String(scaled(value, digits - exponent)).length > digits + 1);
}

export function scientificNotation(value: number, digits: number): string {
  const exponent = exponentOf(value, digits);
  const power = String(Math.abs(exponent)).padStart(2, '0');
  return `${withPoint(scaled(value, digits - exponent), digits)}e${exponent < 0 ? '-' : '+'}${power}`;
}

/** With so many significant digits, in whichever notation suits its size. */
export function generalNotation(value: number, significant: number): string {
  const digits = Math.max(0, significant - 1);
  const exponent = exponentOf(value, digits);
  return exponent < -4 || exponent > digits
    ? scientificNotation(value, digits)
    : fixedNotation(value, digits - exponent);
}
