import { defineConfig } from 'vitest/config';

const project = (name: string, include: string, groupOrder: number) => ({
  test: { name, root: '.', include: [include], testTimeout: 120_000, hookTimeout: 120_000, sequence: { groupOrder } },
});

export default defineConfig({
  test: {
    globalSetup: 'test/trino/setup.ts',
    // The workbench's test ends by stopping Trino.
    projects: [project('engine', 'test/trino/engine/*.test.ts', 0), project('workbench', 'test/trino/*.test.ts', 1)],
  },
});
