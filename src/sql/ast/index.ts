/** The syntax tree. Names keep their case, except those of functions and types, which are in lower case. */
export type { DatasetName, Name, TypeName } from './nodes';
export type * from './expressions';
export type * from './queries';
export type * from './statements';
export type * from './reflections';
