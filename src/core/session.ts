/** What a statement's values may depend on besides its data. */
export interface Session {
  /** An IANA zone, for TIMESTAMPTZ arithmetic and text. */
  readonly timeZone: string;
  /** When the statement began, in microseconds since 1970 UTC. */
  readonly now: bigint;
}
