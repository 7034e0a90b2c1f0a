// Runs the commands in the README and the guides, and checks the output that they show.
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addWorktree, commitFile, makeRepository, PARENT } from '../support/incident.ts';
import { messyMachine } from '../support/messy-machine.ts';
import { sandbox } from '../support/sandbox.ts';

const RUN_ID = /\d{8}-\d{6}-[0-9a-f]{4}/g;

function demo() {
  const box = sandbox();
  box.env.DRIVE_ROOT_LITTER_MOUNT_ROOT = box.run(['demo', '--json']).json().mountRoot;
  return { box };
}

function project() {
  const box = sandbox();
  makeRepository(box);
  const steps = '    steps:\n      - shell: bash\n        run: where pnpm 2>nul\n';
  box.write(`${PARENT}/.github/workflows/ci.yml`, `jobs:\n  test:\n    runs-on: windows-latest\n${steps}`);
  box.write(`${PARENT}/build.js`, "require('fs').mkdirSync(`${process.env.OUT}/logs`, { recursive: true });\n");
  box.git(PARENT, 'add', '.');
  box.git(PARENT, 'commit', '-m', 'Add a build');
  box.write(`${PARENT}/nul`);
  return { box, folder: PARENT };
}

function lanes() {
  const box = sandbox();
  makeRepository(box);
  commitFile(box, PARENT, '.gitignore', 'dist/\n');
  for (const name of ['search', 'cart', 'draft', 'login']) addWorktree(box, `D:/wt/${name}`, '-b', name);
  for (const [name, bytes] of Object.entries({ search: 4200, cart: 3200 }))
    box.write(`D:/wt/${name}/dist/index.js`, 'x'.repeat(bytes));
  commitFile(box, 'D:/wt/draft', 'draft.txt', 'x'.repeat(1000));
  for (const folder of ['D:/wt/login', PARENT]) commitFile(box, folder, 'login.txt');
  box.git(PARENT, 'commit', '--amend', '-m', 'Squash login');
  box.daysLater(9);
  return { box };
}

function twoAgents() {
  const box = sandbox();
  for (const name of ['.claude', '.codex']) mkdirSync(join(box.home, name));
  return { box };
}

const MACHINES = {
  'README.md#1': demo,
  'README.md#2': lanes,
  'README.md#3': () => ({ box: sandbox() }),
  'docs/guide/i-found-a-phantom.md': demo,
  'docs/guide/clean-up-a-machine.md': () => ({ box: messyMachine() }),
  'docs/guide/remove-old-worktrees.md': lanes,
  // Its job is no console session, and has a test of its own.
  'docs/guide/run-it-unattended.md': undefined,
  'docs/guide/guard-my-agents.md': twoAgents,
  // Git for Windows cannot stage the file that this guide is about.
  'docs/guide/ci-and-pre-commit.md': process.platform === 'win32' ? undefined : project,
};

/** Sizes, ages and ids differ from one machine to the next, and so do the columns that they sit in. */
const steady = (text) =>
  text
    .replace(RUN_ID, 'RUN')
    .replace(/[\d.]+ [KMG]?B\b/g, 'SIZE')
    .replace(/just now|\d+ \w+ ago/g, 'AGE')
    .replace(/(pid|process) \d+/g, 'PID')
    .replace(/\s+/g, ' ');

/** `#N` picks one of a page's console blocks. */
function stepsIn(name) {
  const [page, only] = name.split('#');
  const blocks = [...readFileSync(page, 'utf8').matchAll(/```console\n([^]*?)```/g)].map(([, block]) => block);
  return (only ? [blocks[only - 1]] : blocks)
    .flatMap((block) => block.split(/^\$ /m).slice(1))
    .map((step) => ({ line: step.split('\n')[0], shown: step.slice(step.indexOf('\n')) }));
}

test('every guide is run', () => {
  expect(Object.keys(MACHINES)).toEqual(
    expect.arrayContaining(readdirSync('docs/guide').map((name) => `docs/guide/${name}`)),
  );
});

test('the weekly job works on a machine that lacks one of its sinks', () => {
  const { box } = lanes();
  box.write('C:/tmp/empty.log');
  box.daysLater(31);
  const lines = readFileSync('docs/guide/run-it-unattended.md', 'utf8').match(/(?<=^call drive-litter )[^>\n]*/gm);
  const results = lines.map((line) => box.run(line.trim().split(' ')));
  // A sink is left for a person until it is named.
  expect(results.map(({ status, stderr }) => status + stderr)).toEqual(['0', '1', '0', '0', '0']);
  expect(['D:/wt/login', 'C:/tmp/empty.log'].filter((path) => existsSync(box.at(path)))).toEqual([]);
  expect(results.at(-1).json()).toMatchObject({ machine: expect.any(String), status: 'clean' });
});

test.each(Object.entries(MACHINES).filter(([, stage]) => stage))('%s shows what its commands print', (page, stage) => {
  let { box, folder } = stage();
  let latestRun = '';
  for (const { line, shown } of stepsIn(page)) {
    const [program, ...args] = [...line.replace(RUN_ID, latestRun).matchAll(/'([^']*)'|\S+/g)].map(
      ([word, quoted]) => quoted ?? word,
    );
    if (program === 'cd') [folder] = args;
    if (program === 'git') box.git(folder, ...args);
    if (program !== 'drive-litter') continue;

    const applies = args.includes('--apply');
    const { status, stdout, stderr } = box.run(applies ? [...args, '--yes'] : args, { cwd: folder && box.at(folder) });
    const printed = `$ ${line}\n${stdout}${stderr}`;
    expect(applies && !/Left|only part/.test(shown) ? [0] : [0, 1], printed).toContain(status);
    let rest = steady(stdout + stderr);
    for (const piece of shown.split('…').map((text) => steady(text).trim())) {
      expect(rest, printed).toContain(piece);
      rest = rest.slice(rest.indexOf(piece) + piece.length);
    }
    latestRun = stdout.match(RUN_ID)?.at(-1) ?? latestRun;
  }
  expect(stepsIn(page).length).toBeGreaterThan(page.includes('#') ? 0 : 1);
});
