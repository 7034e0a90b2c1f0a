import { Chalk } from 'chalk';
import { expect, test } from 'vitest';
import { triageSummary } from '../../src/report/triage-text.ts';

const proof = { onlyCopies: { files: 0, bytes: 0, paths: [] }, risks: {}, doubts: [] };
const part = { path: 'D:\\d\\a', hostPath: '/d/d/a', isPart: true, files: 1, bytes: 1, repositories: [], blockers: [] };

test.each([
  [{}, 'Everything in it has a second copy, or needs none.'],
  [
    { repositories: [{ ...part, state: 'registered', riskCounts: {}, riskNames: {} }] },
    'No only copy was found so far; purge looks closer before it deletes.',
  ],
  [{ proof: { ...proof, risks: { stashes: 1 } } }, 'No second copy was found of its git work.'],
  [{ proof: { ...proof, doubts: ['git could not be asked'] } }, 'git could not be asked'],
  [{ ignored: ['D:\\d\\a\\b'] }, 'It does not count as spare, since it holds D:\\d\\a\\b, which the config ignores.'],
])('a summary ends with the reason that applies: %j', (changes, line) => {
  const finding = { ...part, modifiedAt: new Date().toISOString(), proof, ...changes } as never;
  expect(triageSummary(finding, new Chalk({ level: 0 }), Date.now()).at(-1)).toBe(line);
});
