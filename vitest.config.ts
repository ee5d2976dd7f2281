import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'
import { unitFiles } from './test/support/unit-files.ts'

export default defineConfig(({ mode }) => ({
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
    // `npm run test:unit` also leaves out the corpus suites, which are long, and loads each module once.
    ...(mode === 'unit' && { include: unitFiles(), testNamePattern: /^(?!.*corpus)/is, isolate: false }),
  },
}))
