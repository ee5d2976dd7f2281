import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/build-folder.ts'],
    // Many tests wait on servers, so even a small machine has room for a second file.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // The monitors log a line for each check.
    silent: 'passed-only',
    setupFiles: ['test/support/no-dns.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
})
