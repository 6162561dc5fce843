import type { Message } from '../messages';
import type { Work } from '../work';

/** Where a connector puts what it reads. When it is given a promise, it reads no more until that resolves. */
export interface Inlet {
  readonly signal: AbortSignal;
  readonly work: Work;
  /** That of the last event that was received. */
  offset(): string | undefined;
  /** What follows may begin with events that came before. */
  connected(): void;
  receive(message: Message): Promise<void> | undefined;
  receiveEvents(events: readonly object[], offset: string): Promise<void> | undefined;
}

/** A URL's path has its braces escaped. */
export const OFFSET_MARK = /(?:\{|%7B)offset(?:\}|%7D)/g;

export const urlAt = (url: string, offset = ''): string => url.replace(OFFSET_MARK, () => encodeURIComponent(offset));
