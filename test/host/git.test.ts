import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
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

test('latin1 carries any bytes in and out', async () => {
  const { git, store } = repository();
  const [bytes, call] = ['\xff\0\xc3(', { encoding: 'latin1' }];
  expect(await git(['cat-file', 'blob', await store(bytes, call)], call)).toBe(bytes);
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
