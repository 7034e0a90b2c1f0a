import { MOUNT_ROOT_VARIABLE } from '../host/drive-source.ts';
import { printable } from '../paths/printable.ts';
import { formatTable } from './format.ts';

export function demoIntroduction(mountRoot: string): string[] {
  return [
    printable(`Staged two pretend drives in ${mountRoot}.`),
    'On D:, git was handed /d/worktrees/measure unconverted. On C: lies a restored backup that only looks like litter.',
    '',
  ];
}

/** `program` is how the user can start this command: its name once installed, or `node` and its file. */
export function demoNextSteps(mountRoot: string, program: string, transcripts: string): string[] {
  const folder = mountRoot.replaceAll('\\', '/');
  const steps = [
    [`blame --transcripts ${transcripts}`, 'find the command that made it'],
    ['rescue D:/d', 'print the plan for moving it where it belongs'],
    ['clean D:/d --apply', 'deregister and quarantine it'],
    ['history', 'list what can be undone'],
    ['undo --apply', 'bring it back'],
  ];
  return [
    '',
    'To try the rest on these pretend drives, first point drive-litter at them:',
    ...formatTable([
      ['  Bash', `export ${MOUNT_ROOT_VARIABLE}='${folder.replaceAll("'", "'\\''")}'`],
      ['  PowerShell', `$env:${MOUNT_ROOT_VARIABLE} = '${folder.replace(/['\u2018-\u201b]/g, '$&$&')}'`],
    ]),
    'Then:',
    ...formatTable(steps.map(([args, effect]) => [`  ${program} ${args}`, `  ${effect}`])),
    'Close that shell to return to your real drives. Nothing in the folder is worth keeping.',
  ].map(printable);
}
