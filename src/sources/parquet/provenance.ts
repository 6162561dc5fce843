import { digestOf } from '../http/signature';

/** The key under which the footer of an exported reflection holds its definition and fingerprints. */
export const REFLECTION_KEY = 'lochan.reflection';

/** 64 bits that tell contents apart. Exported files record it, so it is part of the stored format. */
export function contentHash(bytes: Uint8Array): string {
  const first = digestOf(bytes);
  return [first, digestOf(bytes, ~first)].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}
