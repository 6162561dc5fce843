import type { Provenance } from '../../segments/segment';
import { digestOf } from '../http/signature';

/** The key under which the footer of an exported reflection holds its definition and fingerprints. */
export const REFLECTION_KEY = 'lochan.reflection';

/** 64 bits that tell contents apart. Exported files record it, so it is part of the stored format. */
export function contentHash(bytes: Uint8Array): string {
  const first = digestOf(bytes);
  return [first, digestOf(bytes, ~first)].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}

/** A name from which a reader knows the file without opening it. */
export const nameByContent = (stem: string, { rowCount, size, footerHash }: Provenance): string =>
  `${stem}.${rowCount}-${size}-${footerHash}.parquet`;

export function provenanceInName(path: string): Provenance | undefined {
  const [, rowCount, size, footerHash] = /\.(\d+)-(\d+)-([\da-f]{16})\.parquet$/.exec(path) ?? [];
  return footerHash ? { rowCount: Number(rowCount), size: Number(size), footerHash } : undefined;
}
