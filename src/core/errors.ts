/** A stretch of SQL text, as UTF-16 offsets with `end` excluded. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export type ErrorCode =
  | 'syntax'
  | 'unsupported'
  | 'not_found'
  | 'already_exists'
  | 'ambiguous'
  | 'type_mismatch'
  | 'invalid_query'
  | 'invalid_argument'
  | 'conversion'
  | 'overflow'
  | 'constraint'
  | 'bad_file'
  | 'network'
  | 'source_changed'
  | 'source_failed'
  | 'storage'
  | 'conflict'
  | 'out_of_memory'
  | 'limit_exceeded'
  | 'cancelled'
  | 'closed'
  | 'internal';

/** Every failure that reaches a user. The message names the cause and the way out. */
export class LochanError extends Error {
  override readonly name = 'LochanError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly span?: Span,
  ) {
    super(message);
  }
}

/** States an invariant of ours. A user's mistake is never an assertion. */
export function assert(condition: unknown, invariant: string): asserts condition {
  if (!condition) throw new LochanError('internal', `Internal error: expected ${invariant}. Please report this.`);
}

/** Returns a value that an invariant of ours says is there. */
export function present<T>(value: T | undefined, what: string): T {
  assert(value !== undefined, what);
  return value;
}
