import { existsSync, lutimesSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { carryOut, planOf, read } from '../support/choices.ts';
import { only } from '../support/core.ts';
import { ADMIN, addWorktree, commitFile, incident, makeRepository, PARENT, remove, TREE } from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';
import { expectSoundRepository } from '../support/snapshot.ts';

const DAY_MS = 86_400_000;

describe('several choices', () => {
  test('are one run, in which a clean takes what a rescue leaves', async () => {
    const box = sandbox();
    for (const name of ['new', 'twin', '.bashrc']) box.write(`D:/d/app/${name}`, 'litter');
    box.write('D:/app/twin', 'intended');
    box.write('C:/tmp/x', 'x');
    const run = await carryOut(box, [
      { action: 'rescue', paths: ['D:/d'], holdBack: true },
      { action: 'clean', paths: ['D:/d', 'C:/tmp'] },
    ]);
    expect([run.done, run.left]).toEqual([['D:\\d', 'D:\\d\\app\\.bashrc', 'D:\\d\\app\\twin', 'C:\\tmp'], []]);
    expect([readdirSync(box.at('D:/app')).sort(), existsSync(box.at('D:/d'))]).toEqual([['new', 'twin'], false]);
    expect([run.plan.command, run.core.runs().length]).toEqual(['triage', 1]);
    await run.expectUndone();
  });

  test('a rescue goes around a worktree that an earlier choice cleans', async () => {
    const box = incident();
    addWorktree(box, 'D:/d/wt/b');
    const run = await carryOut(box, [
      { action: 'clean', paths: [TREE] },
      { action: 'rescue', paths: ['D:/d'], to: 'D:/kept' },
    ]);
    expect([readdirSync(box.at('D:/kept/d/wt')), existsSync(box.at('D:/d'))]).toEqual([['b'], false]);
    expect(box.git(PARENT, 'worktree', 'list', '--porcelain').match(/^worktree|prunable/gm)).toHaveLength(2);
    await run.expectUndone();
  });

  test.each([
    ['after', 'rescues something into it', (choices) => choices],
    ['before', 'is taken away by this same plan', (choices) => choices.toReversed()],
  ])('a folder is not cleaned %s a rescue into it', async (_, reason, ordered) => {
    const box = sandbox();
    for (const path of ['D:/d/x', 'C:/tmp/keep/y']) box.write(path);
    const rescue = { action: 'rescue', paths: ['D:/d/x'], to: 'C:/tmp/keep' };
    const { plan } = await planOf(box, ordered([rescue, { action: 'clean', paths: ['C:/tmp'] }]));
    expect(plan.refusals).toEqual(only('refused', reason));
  });
});

describe('only copies', () => {
  test('are counted, sized and named in the plan and in the JSON, before and after', () => {
    const box = incident();
    box.write(`${TREE}/.env`, 'KEY=1\n');
    for (const name of ['a', 'b', 'c', 'twice']) box.write(`D:/d/notes/${name}`, name);
    box.write('D:/notes/twice', 'twice');
    const paths = ['D:\\d\\notes\\a', 'D:\\d\\notes\\b', 'D:\\d\\notes\\c'];
    const { stdout } = box.run(['clean', 'D:/d']);
    expect(stdout).toContain(`No second copy was found of 4 files (9 B): ${paths.join(', ')} and 1 more.`);
    expect(stdout).toContain('1 ignored path (.env)');
    for (const flags of [[], ['--apply', '--yes']]) {
      expect(box.run(['clean', 'D:/d', '--json', ...flags]).json().items).toMatchObject([
        { onlyCopies: 4, onlyCopyBytes: 9, onlyCopyPaths: paths },
      ]);
    }
  });

  test.each([[[]], [['D:/d']]])('--safe %j takes the largest spare pieces, and names the rest', async (paths) => {
    const box = incident();
    for (const name of ['dirty', 'locked']) addWorktree(box, `D:/d/wt/${name}`);
    box.write('D:/d/wt/dirty/new', 'work');
    box.git('D:/d/wt/locked', 'worktree', 'lock', '.');
    for (const name of ['docs/twice/a', 'docs/once', 'drafts/a', 'drafts/b']) box.write(`D:/d/${name}`, name);
    box.write('D:/docs/twice/a', 'docs/twice/a');
    box.daysLater(2);
    const run = await carryOut(box, [{ action: 'clean', paths, safe: true }]);

    expect(run.done).toEqual(['D:\\d\\docs\\twice', 'D:\\d\\wt\\a']);
    expect(run.left).toEqual(['D:\\d\\docs\\once', 'D:\\d\\drafts', 'D:\\d\\wt\\dirty', 'D:\\d\\wt\\locked']);
    await run.expectUndone();
  });

  test('--safe leaves a worktree whose files are all spare but whose commit is on no branch', async () => {
    const box = incident();
    box.git(TREE, 'checkout', '--detach');
    box.git(TREE, 'commit', '--allow-empty', '-m', 'On no branch');
    const { plan } = await planOf(box, [{ action: 'clean', paths: ['D:/d'], safe: true }]);
    expect([plan.items, plan.refusals]).toEqual([[], only('refused', 'on no branch')]);
  });

  test.skipIf(process.platform !== 'linux').each([[[]], [['\ufffd']]])(
    '--safe names a file whose name is not Unicode, beside %j',
    async (neighbours) => {
      const box = sandbox();
      box.write('D:/spare');
      for (const name of ['spare', 'w/empty', ...neighbours.map((each) => `w/${each}`)]) box.write(`D:/d/${name}`);
      writeFileSync(Buffer.concat([Buffer.from(`${box.at('D:/d/w')}/`), Buffer.of(0xff)]), 'only here');
      const { plan } = await planOf(box, [{ action: 'clean', paths: ['D:/d'], safe: true }]);
      expect([plan.items.map(({ path }) => path), plan.refusals]).toEqual([
        ['D:\\d\\spare'],
        only('refused', 'Unicode'),
      ]);
    },
  );

  test('--safe exits 1 for what it leaves, and 0 once that has a second copy', () => {
    const box = sandbox();
    box.write('D:/d/app/x', 'x');
    const clean = () => box.run(['clean', 'D:/d', '--safe', '--apply', '--yes', '--json']);
    const first = clean();
    expect([first.status, first.json().items]).toMatchObject([1, [{ outcome: 'refused', onlyCopies: 1 }]]);
    box.write('D:/app/x', 'x');
    expect([clean().status, existsSync(box.at('D:/d'))]).toEqual([0, false]);
  });
});

describe('--older-than', () => {
  function sink() {
    const box = sandbox();
    for (const name of ['old.log', 'new.log', 'old/a', 'mixed/a', 'mixed/new', 'hive/a']) box.write(`C:/tmp/${name}`);
    box.daysLater(40);
    for (const name of ['new.log', 'mixed/new']) lutimesSync(box.at(`C:/tmp/${name}`), new Date(), new Date());
    return box;
  }

  test.each([
    [['C:/tmp'], ['hive', 'old', 'old.log']],
    [['C:/tmp/*.log'], ['old.log']],
    [['C:/tmp/mixed', 'C:/tmp/old'], ['old']],
  ])('%j takes %j', async (paths, taken) => {
    const run = await carryOut(sink(), [{ action: 'clean', paths, olderThanMs: 30 * DAY_MS }]);
    expect([run.done, run.left]).toEqual([taken.map((name) => `C:\\tmp\\${name}`), []]);
    await run.expectUndone();
  });

  test("says what stays, and whose a program's folder is", () => {
    const box = sink();
    expect(box.run(['clean', 'C:/tmp', '--older-than', '30d']).stdout).toMatch(
      /Spark keeps C:\\tmp\\hive[^]*too recently to be taken: 2 of 5/,
    );
    expect(box.run(['clean', 'C:/tmp', '--older-than', '9w'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Nothing is that old.'),
    });
    expect(box.run(['clean', 'C:/tmp', '--older-than', '30']).status).toBe(2);
  });
});

describe('--to', () => {
  test.each(['C:/kept/clones', 'D:/kept/clones', '/d/kept/clones'])('moves each path into %s', async (to) => {
    const box = sandbox();
    makeRepository(box, 'C:/tmp/agent-1');
    box.write('C:/tmp/agent-2', 'notes');
    const run = await carryOut(box, [{ action: 'rescue', paths: ['C:/tmp/agent-*'], to }]);
    const folder = to.replace('/d/', 'D:/');
    expect([box.git(`${folder}/agent-1`, 'status', '--porcelain'), read(box, `${folder}/agent-2`)]).toEqual([
      '',
      'notes',
    ]);
    await run.expectUndone();
  });

  test('reads a ~ that no shell expanded as the home folder', async () => {
    const box = sandbox();
    box.env.HOME = box.env.USERPROFILE = box.at('C:/Users/me');
    box.write('C:/tmp/x', 'x');
    await carryOut(box, [{ action: 'rescue', paths: ['C:/tmp/x'], to: '~/kept' }]);
    expect(read(box, 'C:/Users/me/kept/x')).toBe('x');
  });

  test('says when the folder is litter too', async () => {
    const box = sandbox();
    for (const path of ['D:/d/x', 'C:/tmp/y']) box.write(path);
    const textFor = async (to) => (await planOf(box, [{ action: 'rescue', paths: ['D:/d/x'], to }])).text;
    expect(await textFor('C:/tmp')).toContain('It goes into C:\\tmp');
    expect(await textFor('C:/kept')).not.toContain('It goes into');
  });

  test('does not give one name to two paths, or move a folder into itself', async () => {
    const box = sandbox();
    for (const path of ['C:/tmp/x/a', 'D:/tmp/x/b']) box.write(path);
    const refusalsOf = async (paths, to) => (await planOf(box, [{ action: 'rescue', paths, to }])).plan.refusals;
    expect(await refusalsOf(['C:/tmp/x', 'D:/tmp/x'], 'D:/kept')).toEqual(only('refused', 'something else'));
    expect(await refusalsOf(['C:/tmp/x'], 'C:/tmp/x/in')).toEqual(only('refused', 'part of this litter'));
    expect(await refusalsOf(['C:/tmp/x'], 'C:/tmp')).toEqual(only('refused', 'part of this litter'));
  });

  test.each([
    ['', 'needs a folder'],
    ['C:/tmp/x', 'is not a folder'],
    ['Q:/kept', 'not on a drive that is mounted'],
    ['D:kept', 'not a whole path'],
    ['%USERPROFILE%\\kept', 'did not expand'],
  ])('refuses %j', async (to, message) => {
    const box = sandbox();
    box.write('C:/tmp/x');
    await expect(planOf(box, [{ action: 'rescue', paths: ['C:/tmp/x'], to }])).rejects.toThrow(message);
  });
});

describe.each([
  ['on one drive', 'D:/d'],
  ['across drives', 'C:/d'],
])('a rescue %s', (_, phantom) => {
  test.each([
    ['absolute', (box) => box.at(`${phantom}/repos/lender/.git/objects`)],
    ['relative', () => '../../../../repos/lender/.git/objects'],
  ])('relinks a borrower to its lender by an %s path', async (_, spelling) => {
    const box = sandbox();
    makeRepository(box, `${phantom}/repos/lender`);
    box.git(phantom, 'clone', '--shared', 'repos/lender', 'work/borrower');
    box.write(`${phantom}/work/borrower/.git/objects/info/alternates`, `# borrowed\n${spelling(box)}\n`);
    const run = await carryOut(box, [{ action: 'rescue', paths: [phantom], to: 'D:/kept' }]);
    expectSoundRepository(box, 'D:/kept/d/work/borrower');
    await run.expectUndone();
  });

  test('says that an absolute link into the tree will dangle', async () => {
    const box = sandbox();
    box.write(`${phantom}/app/node_modules/.pnpm/a/index.js`);
    box.mkdir('D:/store');
    symlinkSync(box.at('D:/store'), box.at(`${phantom}/app/node_modules/outside`), 'junction');
    symlinkSync(box.at(`${phantom}/app/node_modules/.pnpm/a`), box.at(`${phantom}/app/node_modules/a`), 'junction');
    const run = await carryOut(box, [{ action: 'rescue', paths: [phantom] }]);
    expect(run.text).toMatch(/D:\\app\\node_modules\\a is a link .* will dangle.*reinstall/);
    await run.expectUndone();
  });

  test.skipIf(process.platform === 'win32').each(['', '/app/*'])('of %j moves a file named ..\\x', async (part) => {
    const box = sandbox();
    box.mkdir('D:/app');
    box.write(`${phantom}/app/..\\x`, 'odd');
    const run = await carryOut(box, [{ action: 'rescue', paths: [phantom + part] }]);
    expect([read(box, 'D:/app/..\\x'), existsSync(box.at('D:/x'))]).toEqual(['odd', false]);
    await run.expectUndone();
  });
});

test('a temp sink is rescued to a %TEMP% that is spelled as on Windows', async () => {
  const box = sandbox();
  box.env.TEMP = 'C:\\Users\\me\\AppData\\Local\\Temp';
  box.mkdir('C:/Users/me/AppData/Local/Temp');
  box.write('C:/tmp/x', 'x');
  const run = await carryOut(box, [{ action: 'rescue', paths: ['C:/tmp'] }]);
  expect(read(box, 'C:/Users/me/AppData/Local/Temp/x')).toBe('x');
  await run.expectUndone();
});

test('a lender is neither cleaned nor rescued from under a borrower that is known', async () => {
  const box = sandbox();
  makeRepository(box, 'C:/tmp/lender');
  box.git('D:/', 'clone', '--shared', box.at('C:/tmp/lender'), 'borrower');
  const inside = { ...box, home: box.at('D:/borrower') };
  for (const choice of [{ action: 'clean' }, { action: 'rescue', to: 'D:/kept' }] as const) {
    const { plan } = await planOf(inside, [{ ...choice, paths: ['C:/tmp/lender'] }]);
    expect([plan.items, plan.refusals]).toEqual([[], only('refused', 'D:\\borrower')]);
  }
});

test("an orphaned worktree's edits are named, and stop a bare clean", async () => {
  const box = incident();
  commitFile(box, TREE, 'saved.txt');
  box.write(`${TREE}/unsaved.txt`, 'only here');
  remove(box, ADMIN);
  expect((await planOf(box, [{ action: 'clean', paths: [] }])).plan.refusals).toEqual(only('refused', 'holds work'));
  const run = await carryOut(box, [{ action: 'clean', paths: ['D:/d'] }]);
  expect(run.text).toContain('No second copy was found of 1 file (9 B): D:\\d\\wt\\a\\unsaved.txt.');
  await run.expectUndone();
});

test('many findings are shown by repository and kind, and --verbose shows each', () => {
  const box = sandbox();
  for (const project of ['D:/code/one', 'D:/code/two']) {
    makeRepository(box, project);
    for (let number = 0; number < 20; number++) box.write(`${project}/m${number}/nul`);
  }
  const clean = (...flags) => box.run(['clean', '--project', 'D:/code', ...flags]).stdout;
  expect(clean().match(/^\S.*/gm)?.slice(0, 2)).toEqual([
    expect.stringContaining('Move 20 paths in D:\\code\\one (reserved name) to the quarantine (20 files, 0 B)'),
    expect.stringContaining('Move 20 paths in D:\\code\\two (reserved name) to the quarantine (20 files, 0 B)'),
  ]);
  expect(clean('--verbose').match(/1\. +quarantine/g)).toHaveLength(40);
  expect(clean('--apply', '--yes').match(/^Cleaned.*/gm)).toEqual([expect.stringContaining('and 39 more paths')]);
});

test.each([[['D:/d/lender', 'D:/d/borrower']], [['D:/d/borrower', 'D:/d/lender']]])(
  'a lender and its borrower that are rescued as %j stay linked',
  async (paths) => {
    const box = sandbox();
    makeRepository(box, 'D:/d/lender');
    box.git('D:/d', 'clone', '--shared', 'lender', 'borrower');
    const run = await carryOut(box, [{ action: 'rescue', paths, to: 'C:/kept' }]);
    expectSoundRepository(box, 'C:/kept/borrower');
    await run.expectUndone();
  },
);

test('a lender stays when its borrower, named too, has to', async () => {
  const box = sandbox();
  makeRepository(box, 'C:/tmp/lender');
  box.git('C:/tmp', 'clone', '--shared', 'lender', 'borrower');
  box.write('C:/tmp/borrower/.git/index.lock');
  const { plan } = await planOf(box, [{ action: 'clean', paths: ['C:/tmp/*'] }]);
  expect([plan.items, plan.refusals]).toEqual([[], [...only('refused', 'index.lock'), ...only('refused', 'borrows')]]);
});
