// A correction must run, be heard of, and get nothing past the user's permissions.
import { describe, expect, test } from 'vitest';
import { CLIENTS } from './clients.ts';
import { machine } from './machine.ts';

const MEANT = 'export MSYS_NO_PATHCONV=1; touch ran-meant # drive-litter-ignore exported-suppressor';

function guardedMachine(name) {
  const box = machine(name);
  expect(box.run('install', '--agent', name, '--scope', 'user', '--apply', '--yes')).toMatchObject({ status: 0 });
  return box;
}

describe.each(Object.keys(CLIENTS))('%s', (name) => {
  const { attended } = CLIENTS[name];
  const asks = name === 'claude' || name === 'copilot';

  test('runs a corrected command, tells the model, and still stops one that is forbidden', async () => {
    const box = guardedMachine(name);
    const commands = [
      'touch ran-corrected 2>nul',
      'git init ran-forbidden/b:.c',
      // Codex matches its rules against no command that has a redirect, corrected or not.
      ...(name === 'codex' ? [] : ['mkdir ran-alsoForbidden 2>nul']),
      ...(asks ? [] : [MEANT]),
    ];
    const { heard, ran } = await box.session(
      commands.map((command) => box.shell(command)),
      box.forbidding,
    );
    expect.soft(ran.toSorted()).toEqual(asks ? ['corrected'] : ['corrected', 'meant']);
    expect.soft(box.has('d/app/nul')).toBe(false);
    expect
      .soft(heard)
      .toMatch(/drive-litter corrected this call.*- nul-redirect: .*touch ran-corrected 2(?:>|&gt;)\/dev\/null/);
    if (!asks) expect.soft(heard).toContain('- exported-suppressor: ');
  });

  test.runIf(attended)('still asks the person about a corrected command that is not allowed', async () => {
    const box = guardedMachine(name);
    const { ran, asked } = await box.session([box.shell('git init ran-unapproved/b:.c')], attended);
    expect([ran, asked]).toEqual([[], [expect.stringMatching(/MSYS2_ARG_CONV_EXCL=\\?"\*\\?" git init|b:\.\/\.c/)]]);
  });

  test.runIf(asks)('asks the person about a refused command that is meant, though it is allowed', async () => {
    const box = guardedMachine(name);
    const steps = [box.shell('export A=1; touch ran-plain'), box.shell(MEANT)];
    const { ran, asked, heard } = await box.session(steps, {
      ...attended,
      args: [...attended.args, ...attended.allowingAll],
    });
    expect(ran).toEqual(['plain']);
    // Copilot CLI shows a hook's question only on its own screen. Without one it answers no by itself.
    const question = name === 'copilot' ? /via preToolUse hook prompt: [^"]*/.exec(heard)?.[0] : asked[0];
    expect(question).toContain('the agent says that it is meant');
  });
});
