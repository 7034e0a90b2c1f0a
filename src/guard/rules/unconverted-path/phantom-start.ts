// A call that asks to be run in `/d/work`, which its agent takes for `D:\d\work`.
import { posixDrivePrefix } from '../../../paths/phantom.ts';
import { type Analysis, type Hit, shown } from '../../rule.ts';
import { phantomOf } from '../../sinks.ts';

export function* phantomStart({ startsIn, commands: [first], context }: Analysis): Iterable<Hit> {
  const { cwd, disk, linuxDrives } = context;
  const phantom = startsIn && cwd ? phantomOf(cwd, context) : undefined;
  if (!startsIn || !cwd || !phantom || !first) return;
  // Once the agent has resolved it, the folder may also be where the user started the session, on purpose.
  const isAsTyped = !linuxDrives && posixDrivePrefix(startsIn) !== undefined;
  if (!isAsTyped && !disk.isFolder(phantom.intended)) return;
  yield {
    span: first,
    onlyWarns: !isAsTyped,
    message:
      `This call starts in ${shown(cwd)}, which is what becomes of a Git Bash path that is given as the folder to ` +
      `run in. Give that folder as ${shown(phantom.intended)}.`,
  };
}
