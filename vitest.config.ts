import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { 'gamehost/pack': fileURLToPath(new URL('core/pack/index.ts', import.meta.url)) } },
  test: {
    // Generous, because most tests start real processes and none measures time.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
    maxWorkers: 2,
    projects: [
      { extends: true, test: { name: 'main', include: ['test/**/*.test.ts'], exclude: ['**/*.real.test.ts'] } },
      { extends: true, test: { name: 'real', include: ['test/**/*.real.test.ts'] } },
    ],
  },
});
