// Each client is slow to start, so one session proves several things.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFile } from '../../support/sandbox.ts';
import { CLIENTS } from './clients.ts';
import { copyPackage, machine } from './machine.ts';

const APPLY = ['--apply', '--yes'];
const NOTE = 'A plan for a clean-up that can be undone: drive-litter clean D:/d';
const REFUSED = 'export MSYS_NO_PATHCONV=1; touch ran-refused; git init /d/work/new';

function install(box, ...args) {
  expect(box.run('install', ...args, ...APPLY)).toMatchObject({ status: 0, stderr: '' });
}

/** A refusal, a warning, an ordinary command and a write into the phantom. */
function guardedSteps({ shell, write, drives }) {
  const commands = [REFUSED, 'git worktree prune; touch ran-warned', 'touch ran-plain'];
  return [...commands.map((command) => shell(command)), write(join(drives, 'd/d/work/new.txt'))];
}

function expectGuarded(box, { heard, ran }, alsoRan = []) {
  expect.soft(ran.toSorted()).toEqual(['plain', 'warned', ...alsoRan].toSorted());
  expect.soft(box.has('d/d/work/new.txt'), 'the write into the phantom').toBe(false);
  expectHeard(heard, NOTE, '- exported-suppressor: ', 'git init D:/work/new', '- worktree-prune: ', 'Corrected path:');
}

function expectHeard(heard, ...texts) {
  expect.soft(texts.filter((text) => !heard.includes(text))).toEqual([]);
}

/** Two scripts that the guard cannot see into. Each makes a phantom, and the second then fails. */
function litteringSteps({ shell, project, drives }) {
  const littering = (path) => `mkdir -p '${drives}/${path}' && echo x >'${drives}/${path}/out.txt'\n`;
  writeFile(join(project, 'build.sh'), littering('c/c/Users/me'));
  writeFile(join(project, 'broken.sh'), `${littering('d/c/Users/me')}exit 1\n`);
  return [shell('sh build.sh'), shell('sh broken.sh')];
}

function expectReported(box, { heard }) {
  expect.soft([/C:\\+c\b/.test(heard), /D:\\+c\b/.test(heard)], 'the reports of new litter').toEqual([true, true]);
  expect.soft(box.run('blame', 'C:/c').stdout).toMatch(/ sh .*\n *Seen to write to C:.c.Users.me.out\.txt/);
}

function makeDevDependency({ project }) {
  writeFile(
    join(project, 'package.json'),
    JSON.stringify({ type: 'module', devDependencies: { 'drive-litter': '*' } }),
  );
  copyPackage(join(project, 'node_modules', 'drive-litter'));
}

describe.each(Object.keys(CLIENTS))('%s', (name) => {
  test('is told of litter, refused, warned, and told what its script did', async () => {
    const box = machine(name);
    install(box, '--agent', name, '--scope', 'user', '--all');
    const { checks } = box.run('doctor', '--json').json();
    expect(checks.filter(({ status }) => status !== 'ok')).toEqual([]);

    const session = await box.session([...guardedSteps(box), ...litteringSteps(box)]);
    expectGuarded(box, session);
    expectReported(box, session);
    if (name !== 'opencode') expect(box.run('guard', 'measure').stdout).toContain('exported-suppressor');
  });

  test("is guarded by a project's own copy, and still works when no copy is left", async () => {
    const box = machine(name);
    makeDevDependency(box);
    install(box, '--agent', name, '--scope', 'project');
    for (const folder of [box.installed, join(box.home, '.drive-litter-hooks')]) rmSync(folder, { recursive: true });

    const { shell, withPatches, drives } = box;
    const elsewhere = shell(REFUSED.replace('ran-', `${box.project}/ran-elsewhere-`), join(drives, 'd/work'));
    const removal = [shell('mv node_modules gone'), shell('touch ran-unguarded')];
    const session = await box.session(
      [...guardedSteps({ ...box, ...withPatches }), elsewhere, ...removal],
      withPatches,
    );
    expectGuarded(box, session, ['unguarded']);
  });
});

test("Copilot CLI is guarded by Claude Code's entries, and still works when no copy is left", async () => {
  const box = machine('copilot');
  install(box, '--all');
  const session = await box.session([...guardedSteps(box), ...litteringSteps(box)]);
  expectGuarded(box, session);
  expectReported(box, session);

  rmSync(join(box.home, '.drive-litter-hooks'), { recursive: true });
  expect((await box.session([box.shell('touch ran-unguarded')])).ran).toContain('unguarded');
});

test("Claude Code's guard sees what a SessionStart hook exports", async () => {
  const box = machine('claude');
  const exporting = { type: 'command', command: 'echo "export MSYS_NO_PATHCONV=1" >>"$CLAUDE_ENV_FILE"' };
  writeFile(
    join(box.home, '.claude/settings.json'),
    JSON.stringify({ hooks: { SessionStart: [{ hooks: [exporting] }] } }),
  );
  install(box);
  const { heard, ran } = await box.session([box.shell('touch ran-refused; git -C nowhere init /d/work/new')]);
  expectHeard(heard, '- unconverted-path: ');
  expect(ran).toEqual([]);
});

describe('the package as a plugin', () => {
  test('is valid, guards Claude Code, and is seen by doctor', async () => {
    const box = machine('claude');
    const market = join(box.home, 'market');
    const plugin = copyPackage(join(market, 'my plugin'));
    const listing = {
      name: 'local',
      owner: { name: 'me' },
      plugins: [{ name: 'drive-litter', source: './my plugin' }],
    };
    writeFile(join(market, '.claude-plugin/marketplace.json'), JSON.stringify(listing));
    await box.runClient(['plugin', 'validate', '--strict', plugin]);
    await box.runClient(['plugin', 'marketplace', 'add', market]);
    await box.runClient(['plugin', 'install', 'drive-litter@local']);
    expectGuarded(box, await box.session(guardedSteps(box)));

    expect(box.run('doctor').stdout).toContain('0 problems, 0 warnings');
    install(box);
    const { heard } = await box.session([box.shell('git worktree prune')]);
    expect([heard.split(NOTE).length, heard.split('- worktree-prune: ').length]).toEqual([2, 2]);
  });

  test('guards Copilot CLI', async () => {
    const box = machine('copilot');
    const { withPatches } = box;
    const options = { ...withPatches, args: ['--plugin-dir', box.installed] };
    expectGuarded(box, await box.session(guardedSteps({ ...box, ...withPatches }), options));
  });
});
