import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { 'gamehost/pack': fileURLToPath(new URL('core/pack/index.ts', import.meta.url)) } },
  test: {
    // Generous, because most tests start real processes and none measures time.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
    // Loading the modules anew for each file costs more than many files' tests.
    isolate: false,
    // Files then share a process, so no test may leave its stubs to the next.
    restoreMocks: true,
    unstubEnvs: true,
    // Tests wait for other processes much of the time.
    maxWorkers: availableParallelism() + 2,
    projects: [
      {
        extends: true,
        test: {
          name: 'main',
          include: ['test/**/*.test.ts'],
          exclude: ['**/*.{slow,real}.test.ts', '**/node_modules/**'],
        },
      },
      { extends: true, test: { name: 'slow', include: ['test/**/*.slow.test.ts'] } },
      { extends: true, test: { name: 'real', include: ['test/**/*.real.test.ts'] } },
    ],
  },
});
