// The entry of lochan.js. The page imports index.ts, whose chunk has its version in its name.
export * from './index';
