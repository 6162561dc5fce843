/** The gamma function, by Stirling's series where it converges and by Γ(x + 1) = xΓ(x) below that. */

const SERIES_FROM = 15;
const COEFFICIENTS = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360_360];
const LARGEST_FINITE = 171.625;

const series = (x: number): number => COEFFICIENTS.reduceRight((sum, term) => term + sum / (x * x), 0) / x;

/** Reduced first, so that it stays exact near large whole numbers. */
const sinOfPiTimes = (x: number): number => Math.sin(Math.PI * (x - Math.round(x))) * (Math.round(x) % 2 ? -1 : 1);

export function gamma(x: number): number {
  if (x === 0 || x > LARGEST_FINITE) return Infinity;
  if (x < 0) return Number.isInteger(x) ? NaN : Math.PI / (sinOfPiTimes(x) * gamma(1 - x));
  if (Number.isInteger(x)) return x <= 1 ? 1 : (x - 1) * gamma(x - 1);
  if (x < SERIES_FROM) return gamma(x + 1) / x;
  // In two halves, since the whole power overflows before the result does.
  const half = x ** (x / 2 - 0.25);
  return half * Math.exp(-x) * half * Math.sqrt(2 * Math.PI) * Math.exp(series(x));
}

export function logGamma(x: number): number {
  if (Math.abs(x) === Infinity) return Infinity;
  if (x < 0) return Math.log(Math.PI / Math.abs(sinOfPiTimes(x))) - logGamma(1 - x);
  if (x < 1) return Math.log(gamma(x + 1)) - Math.log(x);
  if (x < SERIES_FROM) return Math.log(gamma(x));
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series(x);
}
