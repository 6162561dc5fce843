import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Memory } from '../../../src/codegen/memory';

test('blocks never overlap, and freeing them all leaves one gap', () => {
  const step = fc.oneof(fc.record({ take: fc.nat(200_000) }), fc.record({ free: fc.nat() }));
  const holds = (steps: ({ take: number } | { free: number })[]) => {
    const memory = new Memory(2 ** 26);
    const blocks: { start: number; end: number }[] = [];
    for (const step of steps) {
      if ('take' in step) {
        const start = memory.allocate(step.take);
        const end = start + step.take;
        expect(end).toBeLessThan(memory.bytes.length);
        expect(blocks.filter((block) => block.start <= end && start <= block.end)).toEqual([]);
        blocks.push({ start, end });
      } else if (blocks.length > 0) memory.free(blocks.splice(step.free % blocks.length, 1)[0].start);
    }
    for (const { start } of blocks) memory.free(start);
    const size = memory.bytes.length;
    memory.allocate(size - 512);
    expect(memory.bytes.length).toBe(size);
  };
  fc.assert(fc.property(fc.array(step, { maxLength: 60, size: 'max' }), holds), { seed: 1, numRuns: 60 });
});
