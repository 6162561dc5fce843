import { describeSketch } from '../../core/sketch';
import { BLOB, VARCHAR, type SketchKind } from '../../core/types';
import { hosted, scalar, takes } from '../entries';
import { distinctFunctions } from './distinct';
import { distributionFunctions } from './distributions';
import type { Family } from './family';
import { stableHash } from './hash';
import { histogram } from './histogram';
import { hll } from './hyperloglog';
import { quantile } from './quantile';
import { theta } from './theta';

export const families: Readonly<Record<SketchKind, Family>> = { hll, theta, quantile, histogram };

export const sketchFunctions = [
  ...distinctFunctions,
  ...distributionFunctions,
  scalar(
    'sketch_summary(sketch)',
    'The count, kind and length of a sketch as text; NULL for other bytes.',
    [hosted(takes([BLOB], VARCHAR), (bytes: Uint8Array) => describeSketch(bytes) ?? null, { givesNulls: true })],
    { aliases: ['hll_sketch_to_string', 'ds_quantile_summary'] },
  ),
  stableHash,
];
