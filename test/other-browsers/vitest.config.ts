import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/other-browsers/*.test.ts'],
    globalSetup: 'test/browser/build.ts',
    testTimeout: 240_000,
    hookTimeout: 300_000,
  },
});
