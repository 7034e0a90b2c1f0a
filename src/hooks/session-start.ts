import { join } from 'node:path';
import type { Reply } from '../agents/agent.ts';
import { disk } from '../host/disk.ts';
import { type DriveProbe, probeOnThreads } from '../host/drive-probe.ts';
import { driveSource } from '../host/drive-source.ts';
import type { Environment } from '../host/environment.ts';
import { diskReader, exists, type FileReader } from '../host/file-system.ts';
import { parseObject } from '../json/plain.ts';
import { readingsOf } from '../host/locate.ts';
import type { Drive } from '../paths/drive-map.ts';
import { type Machine, openMachine } from '../scan/machine.ts';
import { litterAtTop } from '../scan/project/top.ts';
import { searchRoots } from '../scan/search-roots.ts';
import type { KeepGoing } from '../scan/survey.ts';
import { markSessionStart, stateFolder } from '../trace/observe/looks.ts';

/** Milliseconds from the start. Walking ends early enough to read the gitfiles that it found. */
const BUDGET = { probe: 500, walk: 800, total: 1000 };

export interface SessionHost {
  files: FileReader;
  probe: DriveProbe;
  now(): number;
  readInput(): Promise<string>;
}

export const REAL_HOST: Omit<SessionHost, 'readInput'> = {
  files: diskReader,
  probe: probeOnThreads(BUDGET.probe),
  now: Date.now,
};

/** Silent only when every drive was read and holds no litter, and neither does the top of the session's repository. */
export async function sessionStart(environment: Environment, host: SessionHost): Promise<Reply> {
  if (!driveSource(environment, host.files)) return {};
  const start = host.now();
  const isPast = (milliseconds: number): boolean => host.now() - start >= milliseconds;

  const [opened, input] = await Promise.all([openMachine(environment, host.files, host.probe), host.readInput()]);
  const payload = parseObject(input);
  const sessionId = payload?.session_id ?? payload?.sessionId;
  markSessionStart(environment, typeof sessionId === 'string' ? sessionId : undefined);
  const inSession = { ...opened, cwd: sessionFolder(opened, payload?.cwd) };
  const search = searchRoots(
    opened,
    opened.mounted.filter((drive) => !drive.mayBeEmpty || isFirstMention(environment, drive)),
  );
  const top = await litterAtTop(inSession);
  if (search.candidates.length + search.unreadable.length === 0 && !top) return {};

  const { survey } = await import('../scan/survey.ts');
  const { sessionNote } = await import('../report/session-note.ts');
  const machine = { ...inSession, files: withGitDeadline(() => isPast(BUDGET.total), host.files) };
  // A large C:\tmp must not use up the time that a phantom needs.
  search.candidates.sort((left, right) => Number(left.confidence === 'low') - Number(right.confidence === 'low'));
  const surveyed = survey(
    machine,
    search,
    walkUntil(() => isPast(BUDGET.walk)),
  );

  const ranOut = isPast(BUDGET.total) || surveyed.litter.some(({ tree }) => tree.stopped);
  const note = sessionNote(surveyed, ranOut, top);
  return { context: note, message: note };
}

function sessionFolder(machine: Machine, cwd: unknown): string {
  const readings = typeof cwd === 'string' ? readingsOf(machine, cwd, machine.cwd) : [];
  return readings.find((reading) => exists(machine.files, reading)) ?? machine.cwd;
}

/** Only a process could tell an empty card reader from a failing disk, so the note names such a drive once. */
function isFirstMention(environment: Environment, { letter }: Drive): boolean {
  const folder = stateFolder(environment);
  const marker = join(folder, `no-media-${letter}`);
  try {
    if (exists(disk, marker)) return false;
    disk.mkdirSync(folder, { recursive: true, mode: 0o700 });
    disk.writeFileSync(marker, '');
  } catch {
    // Better said again than never.
  }
  return true;
}

/** Every tree gets its first few hundred entries read, however late its turn comes. */
function walkUntil(isLate: () => boolean): KeepGoing {
  const begun = new Set<string>();
  return ({ path }) => {
    if (begun.has(path)) return !isLate();
    begun.add(path);
    return true;
  };
}

/** A tree may hold thousands of checkouts. Reading one starts with an lstat, and if that fails its state is unknown. */
function withGitDeadline(isLate: () => boolean, files: FileReader): FileReader {
  const lstatSync = (...args: Parameters<FileReader['lstatSync']>): unknown => {
    if (String(args[0]).endsWith('.git') && isLate()) throw new Error('the time ran out');
    return files.lstatSync(...args);
  };
  return Object.create(files, { lstatSync: { value: lstatSync } }) as FileReader;
}
