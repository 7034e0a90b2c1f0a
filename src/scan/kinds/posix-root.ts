import type { Dirent } from 'node:fs';
import { basename } from 'node:path';
import { exists, unlessMissing } from '../../host/file-system.ts';
import { locate } from '../../host/locate.ts';
import type { Place } from '../../paths/drive-map.ts';
import { isAtOrBelow, letterOf, onDrive } from '../../paths/windows-path.ts';
import type { Machine } from '../machine.ts';
import { type KindDefinition, type NameMatch, named, stray } from './detector.ts';
import { homePaths } from './variables.ts';

const RUN_ENTRY = /^(containerd|desktop|docker|guest-services|host|lock|mount|secrets|user)$|\.(lock|pid|sock)$/;

/** For each root folder, the child that gives it a POSIX shape. The name alone is usually deliberate. */
const SHAPES: Record<string, (child: Dirent) => boolean> = {
  home: (child) => child.isDirectory(),
  var: folderNamed('cache', 'folders', 'lib', 'lock', 'log', 'opt', 'run', 'spool', 'tmp', 'www'),
  usr: folderNamed('bin', 'lib', 'local', 'share', 'src'),
  run: (child) => RUN_ENTRY.test(child.name),
  path: folderNamed('to'),
};

/** Where one of these lies, `/` really is the drive's root. */
const POSIX_RUNTIMES = [
  'bin\\cygwin1.dll',
  'usr\\bin\\msys-2.0.dll',
  'bin\\msys-1.0.dll',
  'Cygwin.bat',
  'msys2.exe',
  'msys2_shell.cmd',
];

/** `C:\home\user` and the like, from a path that was written for Linux. */
export const posixRoot: KindDefinition = {
  label: 'POSIX root folder',
  atRoot: [
    { route: () => [named(...Object.keys(SHAPES))], judge: judgeShape },
    {
      route: () => [named('mnt'), named('user-data')],
      judge(place, isFolder, machine) {
        const match = isFolder ? unlessDeliberate(place, '/mnt/user-data', machine) : undefined;
        return match && { ...match, ownsParent: true };
      },
    },
  ],
  origin: (name) => ({ by: 'path', depth: named('user-data')(name) ? 2 : 1 }),
  strictOnly: true,
};

function folderNamed(...names: string[]): (child: Dirent) => boolean {
  return (child) => child.isDirectory() && named(...names)(child.name);
}

function judgeShape(place: Place, isFolder: boolean, machine: Machine): NameMatch | undefined {
  const name = basename(place.hostPath).toLowerCase();
  const children = isFolder && unlessMissing(() => machine.files.readdirSync(place.hostPath, { withFileTypes: true }));
  const sign = children ? children.find((child) => SHAPES[name]?.(child)) : undefined;
  return sign && unlessDeliberate(place, `/${name}/${sign.name}`, machine);
}

function unlessDeliberate({ path }: Place, posixPath: string, machine: Machine): NameMatch | undefined {
  if (homePaths(machine).some((home) => isAtOrBelow(path, home))) return undefined;
  const isPosixDrive = POSIX_RUNTIMES.some((file) => {
    const hostPath = locate(machine, onDrive(letterOf(path), file));
    return hostPath && exists(machine.files, hostPath);
  });
  return isPosixDrive ? undefined : stray('low', `a Windows program that is given ${posixPath} writes here`);
}
