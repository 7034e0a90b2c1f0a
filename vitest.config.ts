import { defineConfig } from 'vitest/config';

// Most tests start real processes, so the limit is there to catch a hang, not to time anything.
const limits = { testTimeout: 300_000, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      {
        test: {
          ...limits,
          name: 'portable',
          setupFiles: ['test/support/windows-fs/setup.ts'],
          include: ['test/**/*.test.ts'],
          exclude: ['test/windows/**', 'test/agents/clients/**'],
        },
      },
      { test: { ...limits, name: 'agents', include: ['test/agents/clients/**/*.test.ts'], fileParallelism: false } },
      {
        test: {
          ...limits,
          name: 'windows',
          include: ['test/windows/**/*.test.ts'],
          globalSetup: ['test/support/windows-setup.ts'],
          fileParallelism: false,
        },
      },
    ],
  },
});
