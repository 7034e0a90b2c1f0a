// The scripts of a package.json, in the shell that runs them on Windows: cmd, unless the project names another.
import { dirname, join } from 'node:path';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { checkoutTopOf } from '../../host/dot-git.ts';
import { diskReader, exists } from '../../host/file-system.ts';
import { readTextFile } from '../../host/text-file.ts';
import { parseJsonc } from '../../json/jsonc.ts';
import { ancestry } from '../../paths/drive-map.ts';
import type { Dialect } from '../../shell/model.ts';
import { dialectOf, type Passage } from './passage.ts';
import type { Fields } from './windows-runs.ts';

/** Yarn from version 2 and Bun have shells of their own, as has pnpm when it is asked to. */
const OWN_SHELL_MANAGER = /"packageManager"\s*:\s*"(?:bun@|yarn@(?!1\.))/;
const OWN_SHELL_FILES = ['.yarnrc.yml', 'bun.lock', 'bun.lockb'];
const SHELL_EMULATOR = /^\s*shell-?emulator\s*[=:]\s*true/im;
const SCRIPT_SHELL = /^\s*script-?shell\s*[=:]\s*(.*\S)/im;

/** Throws, with the line, if the text is not JSON. */
export function npmScriptPassages(source: string, hostPath: string): Passage[] {
  const { os }: Fields = Object(parseJsonc(source));
  const shell = allowsWindows([os ?? []].flat().map(String)) ? scriptShell(dirname(hostPath)) : undefined;
  const tree = parseTree(source);
  const scripts = (tree && findNodeAtLocation(tree, ['scripts'])?.children) ?? [];
  return scripts.flatMap(({ children: [name, script] = [] }) => {
    if (!shell || script?.type !== 'string' || String(name?.value).startsWith('//')) return [];
    const text = String(script.value);
    // One piece for each character of the value.
    const pieces = [...source.slice(script.offset + 1, script.offset + script.length).matchAll(/\\u.{4}|\\?[^]/g)];
    const offsetInFile = (offset: number): number => script.offset + 1 + (pieces[offset]?.index ?? 0);
    return { shell, text, code: text, offsetInFile, isAlsoForSh: shell === 'cmd' };
  });
}

/** JSON has no comments, so a `"//"` key stands in for one. Every offset is kept. */
export function withComments(source: string): string {
  return source.replace(/"\/\/[^"\n]*" *: *"[# ]*(drive-litter-ignore[^"\n]*)",?/g, (member, directive: string) =>
    `# ${directive}`.padEnd(member.length),
  );
}

function allowsWindows(systems: string[]): boolean {
  return !systems.includes('!win32') && (systems.includes('win32') || systems.every((name) => name.startsWith('!')));
}

/** A workspace takes its settings from the project above it. */
function scriptShell(folder: string): Dialect | undefined {
  const above = ancestry(folder);
  for (const project of above.slice(0, above.indexOf(checkoutTopOf(diskReader, folder) ?? folder) + 1)) {
    const read = (name: string): string => readTextFile(join(project, name)).text;
    const settings = `${read('.npmrc')}\n${read('pnpm-workspace.yaml')}`;
    if (SHELL_EMULATOR.test(settings) || OWN_SHELL_MANAGER.test(read('package.json'))) return undefined;
    if (OWN_SHELL_FILES.some((name) => exists(diskReader, join(project, name)))) return undefined;
    const [, named] = SCRIPT_SHELL.exec(settings) ?? [];
    if (named) return dialectOf(named.replaceAll("'", '"'));
  }
  return 'cmd';
}
