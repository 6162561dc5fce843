import type { Host } from '../sources/host-options';
import type { Path } from './path';

export type Connector = 'websocket' | 'sse' | 'poll' | 'generator';

export interface StreamOptions {
  /** The field of an event that holds its offset. This and the next two are names with dots between them. */
  readonly offset?: string;
  /** The field of a message that holds its events. */
  readonly events?: string;
  /** The field of an event that becomes `__time`. */
  readonly time?: string;
  readonly timeUnit?: 'seconds' | 'milliseconds' | 'microseconds' | 'nanoseconds';
  /** The only type of server-sent event to take. */
  readonly type?: string;
  /** What is sent as a WebSocket opens. */
  readonly subscribe?: string;
  /** Between polls. */
  readonly seconds?: number;
  /** The generator's events a second. */
  readonly rate?: number;
  readonly seed?: number;
}

/** How far a stream has been read. */
export interface Position {
  readonly offset?: string;
  /** Hashes of the events that have that very offset. For a poll without offsets, of those in the last answer. */
  readonly seen?: readonly number[];
  /** Hashes of the latest events that were rejected without an offset, or for it. */
  readonly strays?: readonly number[];
  /** How many events have been taken, and the hashes of some, evenly spread from the first on. */
  readonly taken?: number;
  readonly marks?: readonly number[];
}

/** A connector and the table that it fills. Its position and counts are committed with the rows that they stand for. */
export interface Stream {
  readonly id: string;
  readonly name: string;
  /** Where the table is to be made. Once it is there, `tableId` follows it. */
  readonly path: Path;
  readonly tableId?: string;
  readonly rejectsId?: string;
  readonly connector: Connector;
  readonly url?: string;
  readonly host: Host;
  readonly options: StreamOptions;
  /** The last commit that defined, paused or resumed it. */
  readonly revision: number;
  readonly status: 'STARTING' | 'RUNNING' | 'RETRYING' | 'PAUSED' | 'FAILED';
  readonly error?: string;
  readonly position: Position;
  readonly appended: number;
  readonly skipped: number;
  readonly rejected: number;
  /** Milliseconds since 1970. */
  readonly createdAt: number;
  readonly lastEventAt?: number;
}
