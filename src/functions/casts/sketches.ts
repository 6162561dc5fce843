/** Casts between sketches and their bytes. */
import { LochanError } from '../../core/errors';
import { parserOf } from '../../core/parse';
import { BLOB, type SqlType } from '../../core/types';
import { families } from '../sketches';
import type { Conversion } from './conversion';

/** Bytes become a sketch only if they are a sound one, so that no table stores what cannot be merged later. */
export function sketchConversion(from: SqlType, to: SqlType, orNull: boolean): Conversion | undefined {
  const { sketch } = to;
  if (!sketch) return { total: true, emit: (_, value) => ({ value: { ...value, type: to } }) };
  if (from.sketch || (from.kind !== 'blob' && from.kind !== 'varchar')) return undefined;
  const convert = (given: Uint8Array | string): Uint8Array | undefined => {
    const bytes = typeof given === 'string' ? (parserOf(BLOB, 'UTC')(given) as Uint8Array | undefined) : given;
    try {
      if (bytes) families[sketch].read(bytes);
      return bytes;
    } catch (error) {
      if (orNull && error instanceof LochanError) return undefined;
      throw error;
    }
  };
  return { prepare: () => convert };
}
