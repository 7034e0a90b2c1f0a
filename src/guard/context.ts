import type { Config } from '../config/vocabulary.ts';
import type { Drive } from '../paths/drive-map.ts';
import type { WindowsPath } from '../paths/windows-path.ts';
import type { Shell } from '../shell/model.ts';

export interface ShellCall {
  shell: Shell;
  command: string;
  /** The agent may run another shell without saying so. */
  isShellGuessed?: boolean | undefined;
  /** The folder that the call may have asked to start in, as the agent passes it on. */
  startsIn?: string | undefined;
}

/** A file tool that writes, such as Write or Edit. */
export interface FileCall {
  filePath: string;
}

export type ToolCall = ShellCall | FileCall;

/** All that a rule may ask of the disk. No answer throws: what cannot be read counts as absent. */
export interface DiskFacts {
  isMounted(letter: string): boolean;
  isFolder(path: WindowsPath): boolean;
  exists(path: WindowsPath): boolean;
  /** The text of a file that Bash sources. */
  readScript(path: string, cwd: WindowsPath | undefined): string | undefined;
  /** A folder at or below `tree` that holds a worktree's gitfile. A `glance` looks only near the top. */
  worktreeIn(tree: WindowsPath, effort?: 'glance'): WindowsPath | undefined;
  /** A folder at or below `tree` that holds a repository of its own. */
  cloneIn(tree: WindowsPath): WindowsPath | undefined;
  /** The symbolic links and junctions below `tree` whose targets are not. */
  linksOutOf(tree: WindowsPath): WindowsPath[];
  /** The nearest folder above `path` that holds a `.git`. */
  checkoutAround(path: WindowsPath): WindowsPath | undefined;
}

/** What decides which rules are on. */
export interface GuardSettings {
  config: Config;
  /** The environment that the call inherits. */
  env: NodeJS.ProcessEnv;
  /** The litter rules apply only on Windows. */
  windows: boolean;
}

export interface GuardContext extends GuardSettings {
  /** Undefined when the call's folder is on no drive. */
  cwd: WindowsPath | undefined;
  /** The same folder as this process spells it, which is all there is to go by on another OS. */
  hostCwd?: string;
  /** The user's folder. By default, the one that `env` names. */
  home?: WindowsPath | undefined;
  /** What Git Bash calls `/tmp`. By default, the one that `env` names. */
  temp?: WindowsPath | undefined;
  /** Set when file tools take Linux paths, as under WSL: the drives that such a path may lie on. */
  linuxDrives?: readonly Drive[] | undefined;
  /** A `NAME=value` before a command would hide it from the user's permissions, so the hook may not add one. */
  forbidsPrefix?: boolean;
  disk: DiskFacts;
}

/** Where there are no drives to look at. */
export const ASSUMED_DRIVES: readonly string[] = ['C', 'D'];

/** For commands from another time or machine, where this disk proves nothing. */
export function blankDisk(letters = ASSUMED_DRIVES): DiskFacts {
  return {
    isMounted: (letter) => letters.includes(letter),
    isFolder: () => false,
    readScript: () => undefined,
    exists: () => false,
    worktreeIn: () => undefined,
    cloneIn: () => undefined,
    linksOutOf: () => [],
    checkoutAround: () => undefined,
  };
}
