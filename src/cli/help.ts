// The program's own `--help`. yargs writes that of each command, but cannot group commands.
import { formatTable } from '../report/format.ts';
import type { Style } from '../report/terminal.ts';
import { COMMANDS } from './commands/index.ts';
import { CONFIG_OPTION } from './parser.ts';

const INTRODUCTION = [
  'drive-litter [command]',
  '',
  'Find the phantom folders and leftover worktrees on Windows drives, clean them up so that it can be undone,',
  'and stop new ones. With no command, it scans. Every command has its own --help.',
];

const GROUPS = {
  Look: ['scan', 'worktrees', 'blame'],
  'Clean up': ['triage', 'clean', 'rescue', 'ignore', 'purge'],
  'Take back': ['history', 'undo'],
  Guard: ['install', 'doctor', 'uninstall', 'watch', 'guard check', 'guard lint', 'guard rules'],
  'For specialists': ['guard measure', 'guard diff', 'drives', 'path', 'demo'],
};

const OPTIONS = [
  ['--config FILE', CONFIG_OPTION.config.describe],
  ['--version', 'Show the version number'],
  ['-h, --help', 'Show help'],
];

export function helpLines(style: Style): string[] {
  const summaries = new Map<string, string>();
  for (const { name, summary, members = [] } of COMMANDS) {
    summaries.set(name, summary);
    for (const member of members) summaries.set(`${name} ${member.name}`, member.summary);
  }
  const groups = Object.entries(GROUPS).map(([title, names]) => {
    return { title, rows: names.map((name) => [name, summaries.get(name) ?? '']) };
  });
  const sections = [...groups, { title: 'Options', rows: OPTIONS }];
  // One table, so that the columns of all sections line up.
  const lines = formatTable(sections.flatMap(({ rows }) => rows)).map((line) => `  ${line}`);
  const body = sections.flatMap(({ title, rows }) => ['', style.bold(`${title}:`), ...lines.splice(0, rows.length)]);
  return [...INTRODUCTION, ...body];
}
