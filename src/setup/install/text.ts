import type { Trigger } from '../../agents/agent-settings.ts';
import { printable } from '../../paths/printable.ts';
import type { Style } from '../../report/terminal.ts';
import type { SettingsPlan } from './plan.ts';
import type { Upkeep } from './upkeep.ts';

const SHARED_FILE_NOTE = [
  'This file is usually committed, and the path in these hooks holds only on this machine.',
  'Make drive-litter a dev dependency to get hooks that work for teammates too, or use --scope user.',
  '',
];

/** `unchanged` says how a hook that needs no change stands. */
export function planLines(plan: SettingsPlan, unchanged: string, style: Style): string[] {
  const { file, changes, triggers, sharesOwnPath, ignoredBecause } = plan;
  const listing = (sign: string, entries: object[]): string[] =>
    entries
      .flatMap((entry) => JSON.stringify(entry, null, 2).split('\n'))
      .map((line) => `    ${sign} ${printable(line)}`);
  return [
    style.bold(printable(file.path)),
    ...changes.flatMap(({ hook, change, removed, added }) => [
      change === 'none' ? `  ${hook} ${unchanged}` : `  ${change} ${hook}${eventsNote(triggers[hook])}`,
      ...listing('-', removed).map((line) => style.red(line)),
      ...listing('+', added).map((line) => style.green(line)),
    ]),
    '',
    ...(ignoredBecause ? [style.yellow(`The agent will not read this file, since ${ignoredBecause}.`), ''] : []),
    ...(sharesOwnPath ? SHARED_FILE_NOTE : []),
  ];
}

export function upkeepLines(upkeep: Upkeep[], style: Style): string[] {
  return upkeep.flatMap(({ path, change, title }) => [style.bold(printable(path)), `  ${change} ${title}`, '']);
}

/** Without it, the equal entries of a hook with several events look like a mistake. */
function eventsNote(triggers: Trigger[]): string {
  return triggers.length > 1 ? `, for ${triggers.map(({ event }) => event).join(' and for ')}` : '';
}
