// Who works in a folder. No process is ever ended, and no command line leaves this file: it may hold a token.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { groupBy } from '../collections/maps.ts';
import { firstNames } from '../collections/wording.ts';
import { diskReader } from './file-system.ts';
import { orNothing } from './errors.ts';

export interface Holder {
  pid: number;
  name: string;
}

export interface RunningProcess extends Holder {
  parentPid?: number;
  /** Windows does not tell. It also refuses to rename a folder that is someone's current one. */
  cwd?: string;
  program?: string;
  commandLine?: string;
}

export type HolderFinder = (hostPath: string) => Holder[];

export function describeHolders(holders: readonly Holder[]): string {
  const names = holders.map(({ name, pid }) => `${name} (${pid})`);
  return firstNames(names, MOST_NAMED);
}

const MOST_NAMED = 3;
const DEADLINE_MS = 15_000;

/** Asks the system once, and answers for any number of folders. */
export async function findHolders(): Promise<HolderFinder> {
  const [listed, located] = await Promise.all([listCommandLines(), listCurrentFolders()]);
  const processes = [...groupBy([...listed, ...located], ({ pid }) => pid).values()].map(
    (parts): RunningProcess => Object.assign(...parts),
  );
  const holdersOf = holderFinder(processes, process.pid, process.platform);
  return (hostPath) => {
    // The system reports a current folder without the links that led to it.
    const real = orNothing(() => diskReader.realpathSync.native(hostPath)) ?? hostPath;
    return [...new Set([hostPath, real].flatMap(holdersOf))].map(({ pid, name }) => ({ pid, name }));
  };
}

export function holderFinder(
  processes: readonly RunningProcess[],
  ownPid: number,
  platform: NodeJS.Platform,
): HolderFinder {
  const parents = new Map(processes.map(({ pid, parentPid }) => [pid, parentPid]));
  const callers = lineOf(ownPid, parents);
  const comparable = (text: string): string => (platform === 'win32' ? text.toLowerCase().replaceAll('\\', '/') : text);
  const others = processes
    .filter(({ pid }) => !lineOf(pid, parents).has(ownPid))
    .map((each) => ({
      each,
      folders: [each.cwd, each.program].flatMap((path) => (path ? `${comparable(path)}/` : [])),
      // The shell that started us has our own arguments in its command line.
      words: callers.has(each.pid) ? '' : comparable(each.commandLine ?? ''),
    }));
  return (hostPath) => {
    const folder = comparable(hostPath);
    const spellings = platform === 'win32' ? [folder, folder.replace(/^([a-z]):/, '/$1')] : [folder];
    return others
      .filter(
        ({ folders, words }) =>
          folders.some((path) => path.startsWith(`${folder}/`)) || spellings.some((path) => mentions(words, path)),
      )
      .map(({ each }) => each);
  };
}

/** A process and its ancestors. Windows reuses the ids of dead parents, so the line can run in a circle. */
function lineOf(pid: number, parents: ReadonlyMap<number, number | undefined>): Set<number> {
  const line = new Set<number>();
  for (let next: number | undefined = pid; next && !line.has(next); next = parents.get(next)) line.add(next);
  return line;
}

function mentions(text: string, path: string): boolean {
  for (let at = text.indexOf(path); at >= 0; at = text.indexOf(path, at + 1)) {
    if (!/[\w.~-]/.test(text.charAt(at - 1)) && /^[/\s"';:,]?$/.test(text.charAt(at + path.length))) return true;
  }
  return false;
}

/** Empty when systeminformation fails or stalls. */
async function listCommandLines(): Promise<RunningProcess[]> {
  const { processes } = await import('systeminformation/processes');
  const answer = await new Promise<Awaited<ReturnType<typeof processes>> | void>((resolve) => {
    const timer = setTimeout(resolve, DEADLINE_MS);
    void processes()
      .then(resolve, () => resolve())
      .finally(() => clearTimeout(timer));
  });
  return (answer?.list ?? []).map(({ pid, parentPid, name, path, command, params }) => {
    if (process.platform === 'win32') return { pid, parentPid, name, program: path, commandLine: command };
    // Elsewhere it splits the line by guesswork, and its `name` can be a piece of an argument.
    const commandLine = `${path && `${path}/`}${command} ${params}`;
    return { pid, parentPid, name: commandLine.split(' ')[0]?.split('/').at(-1) ?? '', commandLine };
  });
}

async function listCurrentFolders(): Promise<RunningProcess[]> {
  if (process.platform === 'darwin') return askLsof();
  const pids = (process.platform === 'linux' && orNothing(() => readdirSync('/proc'))) || [];
  return pids.filter(Number).flatMap(
    (pid) =>
      orNothing(() => {
        const [, name = '', parent] = /\((.*)\) \S (\d+)/s.exec(readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? [];
        const [cwd, program] = ['cwd', 'exe'].map((link) => readlinkSync(`/proc/${pid}/${link}`));
        return { pid: Number(pid), parentPid: Number(parent), name, cwd, program };
      }) ?? [],
  );
}

/** lsof exits 1 if any process is another user's, and still lists the rest. */
export async function askLsof(): Promise<RunningProcess[]> {
  const text = await new Promise<string>((resolve) => {
    execFile('lsof', ['-w', '-d', 'cwd', '-F', 'pRcn'], { cwd: '/', timeout: DEADLINE_MS }, (_, out) => resolve(out));
  });
  return Array.from(text.matchAll(/^p(\d+)\nR(\d+)\nc(.*)\n(?:f.*\n)?n(.*)$/gm), ([, pid, parent, name = '', cwd]) => ({
    pid: Number(pid),
    parentPid: Number(parent),
    name,
    cwd,
  }));
}
