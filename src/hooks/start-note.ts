// What is said at the start of a session: litter on the drives, what is likely to make more, and a lost package.
import { basename, dirname, join } from 'node:path';
import type { Reply } from '../agents/agent.ts';
import { ENTRY_FILE, HOOKS_FOLDER } from '../bundles/installation.ts';
import type { ConfigEnvironment } from '../config/load.ts';
import { readStartupFiles } from '../guard/startup-files.ts';
import { MOUNT_ROOT_VARIABLE } from '../host/drive-source.ts';
import { printable } from '../paths/printable.ts';
import { describeFailure, type Invocation } from './invocation.ts';
import { REAL_HOST, sessionStart } from './session-start.ts';

const MAX_EXPORTS = 3;

export async function startNote(invocation: Invocation, readInput: () => Promise<string>): Promise<Reply> {
  const { environment, configFile } = invocation;
  const configured: ConfigEnvironment = { ...environment, configFile };
  const { context, message } = await sessionStart(configured, { ...REAL_HOST, readInput });
  const risks = [await exportLines(invocation), copyLines()].map((lines) => lines.join('\n'));
  const faults = invocation.faults.map((fault) => describeFailure(fault, 'started without one of its settings'));
  return {
    context: [context, ...risks].filter(Boolean).join('\n\n'),
    message: [message, ...risks, ...faults].filter(Boolean).join('\n\n'),
  };
}

function copyLines(): string[] {
  const folder = dirname(__dirname);
  if (basename(folder) !== HOOKS_FOLDER) return [];
  return [
    printable(
      `The drive-litter package has gone or is damaged, so its hooks run from the copy in "${folder}", which gets no upgrades.`,
    ),
    printable(
      `Install the package again, and run drive-litter doctor. Until then, the command is: node "${join(folder, ENTRY_FILE)}"`,
    ),
  ];
}

/** No hook inherits what a start-up file exports, so the guard cannot allow for it. */
async function exportLines({ environment }: Invocation): Promise<string[]> {
  if (environment.platform !== 'win32' && !environment.env[MOUNT_ROOT_VARIABLE]) return [];
  const { exports } = await readStartupFiles(environment);
  if (exports.length === 0) return [];
  return [
    'drive-litter found a shell start-up file that turns off path conversion:',
    ...exports.slice(0, MAX_EXPORTS).map(({ file, name }) => printable(`- "${file}" exports ${name}.`)),
    'Git Bash may therefore hand /d/x to a Windows program unconverted, and the files would land in a phantom folder. ' +
      'A path written as D:/x is safe. For the details: drive-litter doctor',
  ];
}
