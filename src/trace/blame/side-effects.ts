// Some litter is in no command's text: a crash dump, say. Its suspects are the calls that ran in its folder at the time.
import type { RecordedCall } from '../../agents/recorded-call.ts';
import type { Analysis } from '../../guard/rule.ts';
import { sameName, type WindowsPath } from '../../paths/windows-path.ts';
import type { SubjectIndex } from './subject-index.ts';
import type { BlameSubject } from './subjects.ts';
import { CLOCK_SLACK_MS, type Suspect } from './suspects.ts';

/** How long before the litter's creation a call may have begun. */
const LONGEST_CALL_MS = 10 * 60_000;

const FOLDER_CHANGERS = ['cd', 'pushd', 'set-location', 'push-location'];

export interface SideEffect {
  subject: BlameSubject;
  folder: WindowsPath;
  reason: string;
  program: string | undefined;
}

export function sideEffectsIn(index: SubjectIndex): SideEffect[] {
  return index.subjects.flatMap((subject) => {
    const { origin } = subject;
    if (origin.by !== 'side-effect') return [];
    const { reason, program } = origin;
    return { subject, folder: index.folderThatMakes(subject), reason, program: program?.toLowerCase() };
  });
}

/** Whether the call began shortly before the litter was made, or names the very program that left it. */
export function mayHaveLeft({ shell, text, timeMs }: RecordedCall, { subject, program }: SideEffect): boolean {
  const earlierByMs = (subject.createdMs ?? Number.NaN) - (timeMs ?? Number.NaN);
  if (!shell || earlierByMs < -CLOCK_SLACK_MS) return false;
  return earlierByMs <= LONGEST_CALL_MS || (program !== undefined && text.toLowerCase().includes(program));
}

export function sideEffectOf(
  { commands }: Analysis,
  { subject, folder, reason, program }: SideEffect,
): Omit<Suspect, 'call' | 'source'> | undefined {
  const isShell = program === 'bash' || program === 'sh';
  const command = commands.find(
    (one) =>
      one.cwd !== undefined &&
      !FOLDER_CHANGERS.includes(one.program) &&
      sameName(one.cwd, folder) &&
      (program === undefined || one.program === program || (isShell && one.shell === 'bash')),
  );
  if (!command) return undefined;
  const place = { landsAt: subject.finding.path, exists: true, isInside: true };
  return { ...place, evidence: 'possible', reason, offset: command.start, isWrite: true, isFolderAssumed: false };
}
