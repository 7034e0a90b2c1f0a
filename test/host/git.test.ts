import { execFileSync } from 'node:child_process';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createGit } from '../../src/host/git.ts';
import { sandbox } from '../support/sandbox.ts';

function repository() {
  const box = sandbox();
  box.mkdir('D:/app');
  box.git('D:/app', 'init');
  const git = (args, call = {}) => createGit(box.env)(args, { cwd: box.at('D:/app'), ...call });
  const store = async (input, call = {}) => (await git(['hash-object', '-w', '--stdin'], { input, ...call })).trim();
  return { box, git, store };
}

test('every call may open long paths, whatever the repository says', async () => {
  const { box, git } = repository();
  box.git('D:/app', 'config', 'core.longpaths', 'false');
  expect(await git(['config', 'core.longpaths'])).toBe('true\n');
});

test.skipIf(process.platform !== 'linux')('a folder that git passes over with exit code 0 is a failure', async () => {
  const { box, git } = repository();
  // Too deep for one path, so it is made and deleted by programs that work their way down.
  const cwd = box.at('D:/app');
  execFileSync('mkdir', ['-p', `deep/${`${'x'.repeat(200)}/`.repeat(22)}`], { cwd });
  onTestFinished(() => void execFileSync('rm', ['-r', 'deep'], { cwd }));
  expect(box.git('D:/app', 'status', '--porcelain')).toBe('');
  await expect(git(['status', '--porcelain'])).rejects.toThrow('could not read everything: could not open directory');
});

test('a warning about something else is no failure', async () => {
  const { box, git } = repository();
  box.write('D:/app/could not open.txt', 'a\n');
  expect(await git(['add', '.'], { config: ['core.autocrlf=true'] })).toBe('');
});

test('latin1 carries any bytes out', async () => {
  const { box, git } = repository();
  box.write('D:/app/bytes', Buffer.from('\xff\0\xc3(', 'latin1'));
  const lines = [];
  const show = ['cat-file', 'blob', box.git('D:/app', 'hash-object', '-w', 'bytes').trim()];
  await git(show, { encoding: 'latin1', onLine: (line) => void lines.push(line) });
  expect(lines).toEqual(['\xff\0\xc3(']);
});

describe.each([
  ['collected', {}],
  ['streamed', { onLine: () => {} }],
])('when the output is %s', (_, call) => {
  test('a failure with no message is a failure', async () => {
    await expect(repository().git(['config', 'no.such'], call)).rejects.toThrow('git failed with exit code 1');
  });

  test('an empty input ends', async () => {
    expect(await repository().git(['cat-file', '--batch-check'], { ...call, input: '' })).toBe('');
  });

  test('a missing git is named', async () => {
    const { box } = repository();
    const git = createGit({ PATH: box.at('D:/app') });
    await expect(git(['version'], { cwd: box.home, ...call })).rejects.toThrow('git was not found on the PATH');
  });
});

test.each([
  {
    GIT_CONFIG_COUNT: '2',
    GIT_CONFIG_KEY_0: 'core.pager',
    GIT_CONFIG_VALUE_0: 'x',
    GIT_CONFIG_KEY_1: 'Safe.Directory',
    GIT_CONFIG_VALUE_1: "D:/it's here",
  },
  { GIT_CONFIG_PARAMETERS: `'core.pager'='x' 'safe.directory'='D:/it'\\''s here'` },
  { GIT_CONFIG_PARAMETERS: `'safe.directory=D:/it'\\''s here' 'core.pager=x'` },
])('of the settings in the environment, only safe.directory is passed on: %#', async (variables) => {
  const { box } = repository();
  const git = createGit({ ...box.env, ...variables, EDITOR: 'vi', PAGER: 'less' });
  const found = await git(['config', '--get-regexp', 'safe.directory|core.pager'], { cwd: box.at('D:/app') });
  expect(found).toBe("safe.directory D:/it's here\n");
});

test('lines are handed over whole, up to the one that is enough', async () => {
  const { git, store } = repository();
  const lines = Array.from({ length: 50_000 }, (_, index) => `é${index}`);
  const show = ['cat-file', 'blob', await store(lines.join('\n'))];
  const [all, some]: string[][] = [[], []];
  expect(await git(show, { onLine: (line) => void all.push(line) })).toBe('');
  await git(show, { onLine: (line) => some.push(line) < 3 });
  expect([all, some]).toEqual([lines, lines.slice(0, 3)]);
});
