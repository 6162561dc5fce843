import { LochanError, type ErrorCode } from '../core/errors';

/** What went wrong in the store, for the broker, which may be able to mend it. */
export type StoreFault = { readonly kind: 'full' } | { readonly kind: 'damaged'; readonly segment: string };

export const faultOf = (error: unknown): StoreFault | undefined =>
  error instanceof LochanError && 'fault' in error ? (error.fault as StoreFault) : undefined;

export const isFull = (error: unknown): boolean => faultOf(error)?.kind === 'full';

export function errorOfStore(code: ErrorCode, message: string, fault: StoreFault | undefined): LochanError {
  const error = new LochanError(code, message);
  return fault ? Object.assign(error, { fault }) : error;
}
