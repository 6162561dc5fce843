export { estimateDistinct, estimateRows } from './cardinality';
export { estimateCost } from './work';
