// The two parts of what is said at the start of a session: litter on the drives, and what is likely to make more.
import type { Reply } from '../agents/agent.ts';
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
  const exports = await exportLines(invocation);
  const faults = invocation.faults.map((fault) => describeFailure(fault, 'started without one of its settings'));
  return {
    context: [context, ...exports].filter(Boolean).join('\n'),
    message: [message, ...exports, ...faults].filter(Boolean).join('\n'),
  };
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
