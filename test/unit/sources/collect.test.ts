import { expect, test } from 'vitest';
import { collect } from '../../../src/sources/bytes';

const PIECE = 2 ** 20;

/** Pieces that are each filled with their number. */
function pieces(count: number) {
  let next = 0;
  return new ReadableStream<Uint8Array<ArrayBuffer>>({
    pull: (controller) => (next < count ? controller.enqueue(new Uint8Array(PIECE).fill(next++)) : controller.close()),
  });
}

test.each([0, 3, 32, 35])('a stream of %i MiB is collected whole and in order', async (count) => {
  const bytes = new Uint8Array(await (await collect(pieces(count), () => {})).arrayBuffer());
  expect(bytes.length).toBe(count * PIECE);
  expect(Array.from({ length: count }, (_, i) => bytes[i * PIECE])).toEqual([...Array(count).keys()]);
});

test.each([1, 34])('an error after %i MiB comes out as itself', async (failing) => {
  const error = new Error('stop');
  const collecting = collect(pieces(40), ([number]) => {
    if (number === failing) throw error;
  });
  await expect(collecting).rejects.toBe(error);
});
