import { decompressBlock, decompressBound } from 'lz4js';

/** The flags of a frame, and the bit that marks a block as not compressed. */
const [HAS_BLOCK_SUMS, HAS_SIZE, IS_STORED] = [16, 8, 2 ** 31];

/** lz4js looks for a block's checksum before it rather than after, which spoils what Polars writes. */
export function decodeLz4(frame: Uint8Array): Uint8Array {
  const view = new DataView(frame.buffer, frame.byteOffset, frame.length);
  const blocks: { start: number; length: number; isStored: boolean }[] = [];
  for (let at = frame[4] & HAS_SIZE ? 15 : 7, word; (word = view.getUint32(at, true));) {
    blocks.push({ start: at + 4, length: word % IS_STORED, isStored: word >= IS_STORED });
    at += 4 + (word % IS_STORED) + (frame[4] & HAS_BLOCK_SUMS ? 4 : 0);
  }
  const bytes = new Uint8Array(decompressBound(frame));
  let end = 0;
  for (const { start, length, isStored } of blocks) {
    if (isStored) bytes.set(frame.subarray(start, start + length), end);
    end = isStored ? end + length : decompressBlock(frame, bytes, start, length, end);
  }
  if (end > bytes.length) throw new Error('a compressed buffer is too long');
  return bytes.slice(0, end);
}
