import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';

/** Tests that need more than Node and git, or other builds. Each folder is a project, which `npm test` leaves out. */
const APART = {
  agents: 'test/agents/clients',
  differential: 'test/differential',
  fuse: 'test/fuse',
  released: 'test/released',
  windows: 'test/windows',
  'windows-agents': 'test/agents/windows-clients',
};

/** A sample of each part, from the tests that start the fewest processes. */
const QUICK = [
  'test/{config,json,paths,report,shell}/**/*.test.ts',
  'test/guard/rules/*.test.ts',
  'test/host/{git,windows-form}.test.ts',
  'test/remediate/{stored-format,undo}.test.ts',
  'test/scan/volumes.test.ts',
  'test/trace/{corpus,transcripts}.test.ts',
];

/** As much as Wine, which is slow to start a process, gets through in about five minutes. */
const UNDER_WINE = [
  ...QUICK,
  'test/e2e/windows-behaviour.test.ts',
  'test/host/*.test.ts',
  'test/remediate/{purge,rescue}.test.ts',
  'test/scan/kinds.test.ts',
  'test/trace/records.test.ts',
];

const WINDOWS_FS = { setupFiles: ['test/support/windows-fs/setup.ts'] };

function project(name: string, test: TestProjectInlineConfiguration['test']): TestProjectInlineConfiguration {
  // Most tests start real processes, so the limit is there to catch a hang, not to time anything.
  return { test: { name, testTimeout: 300_000, hookTimeout: 300_000, ...test } };
}

const testsIn = (folder: string): string => `${folder}/**/*.test.ts`;

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      project('portable', { ...WINDOWS_FS, include: [testsIn('test')], exclude: Object.values(APART).map(testsIn) }),
      // A part of `portable`. Sharing a worker saves loading the product again for each file.
      project('quick', { ...WINDOWS_FS, include: QUICK, isolate: false }),
      project('wine', {
        setupFiles: [...WINDOWS_FS.setupFiles, 'test/support/wine-setup.ts'],
        include: UNDER_WINE,
        isolate: false,
      }),
      ...Object.entries(APART).map(([name, folder]) =>
        project(name, { include: [testsIn(folder)], fileParallelism: name === 'released' }),
      ),
    ],
  },
});
