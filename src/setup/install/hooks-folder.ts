// Our folder in the user's home: the relay that their settings start, and a copy of the package for it to fall back on.
import { createHash } from 'node:crypto';
import { dirname, join, sep } from 'node:path';
import fs from 'fs-extra';
import {
  ENTRY_FILE,
  HOOKS_FOLDER,
  type Installation,
  isWholePackage,
  PLUGIN_FILE,
  RELAY_FILE,
} from '../../bundles/installation.ts';
import { writeCodeCaches } from '../../bundles/write-code-caches.ts';
import { disk } from '../../host/disk.ts';
import { type Environment, homeFolder } from '../../host/environment.ts';
import { causeOf, UserError } from '../../host/errors.ts';
import { exists, namesIn } from '../../host/file-system.ts';
import { readTextFile, replaceText } from '../../host/text-file.ts';
import { asciiJson, parseObject } from '../../json/plain.ts';
import { isSameFile, ownScript, runsFromDependency } from '../program.ts';

const RELAYS = [PLUGIN_FILE, ENTRY_FILE];
const COPY_PREFIX = 'copy-';

export function hooksFolder(environment: Environment): string {
  return join(homeFolder(environment), HOOKS_FOLDER);
}

export function relayScript(environment: Environment): string {
  return join(hooksFolder(environment), ENTRY_FILE).replaceAll(sep, '/');
}

/** Undefined if there is no relay, or it is damaged. */
export function readInstallation(environment: Environment): Installation | undefined {
  const [, json] = /^const INSTALLATION = (.*);$/m.exec(readTextFile(relayScript(environment)).text) ?? [];
  return json ? (parseObject(json) as Installation | undefined) : undefined;
}

/** What the folder is to hold once these files start it too. */
export function nextInstallation(added: Installation['settingsFiles'], environment: Environment): Installation {
  const old = readInstallation(environment);
  const { dist, isDependency } = packageToRun(old, environment);
  const known = old?.settingsFiles ?? [];
  const settingsFiles = [...known, ...added.filter(({ path }) => !known.some((file) => file.path === path))];
  return { dist, isDependency, copy: copyName(sourceOf(dist)), node: process.execPath, settingsFiles };
}

/** This one, unless it is the copy, or one project's dependency while the hooks have a package of their own. */
function packageToRun(
  old: Installation | undefined,
  environment: Environment,
): Pick<Installation, 'dist' | 'isDependency'> {
  const script = ownScript();
  const isDependency = runsFromDependency(environment.cwd);
  const isCopy = isSameFile(dirname(dirname(script)), hooksFolder(environment));
  if (old && (isCopy || (isDependency && !old.isDependency && isWholePackage(old.dist)))) return old;
  // pnpm keeps each version in a folder of its own, behind a link that stays.
  const linked = dirname(script).replace(/(?:node_modules\/)?\.pnpm\/[^/]+\/(?=node_modules\/)/, '');
  return { dist: isSameFile(linked, dirname(script)) ? linked : dirname(script), isDependency };
}

/** Never part of a package, which would take the place of a whole copy. */
function sourceOf(dist: string): string {
  const source = [dist, dirname(ownScript())].find(isWholePackage);
  if (source) return source;
  throw new UserError(`Files are missing from ${dirname(ownScript())}`, 'Install the drive-litter package again.');
}

/** It follows from the bundles, so a copy never changes under a hook that is running, and damage shows. */
function copyName(dist: string): string {
  const hash = createHash('sha256');
  for (const name of namesIn(disk, dist).toSorted()) {
    if (name.endsWith('.cjs')) hash.update(name).update(disk.readFileSync(join(dist, name)));
  }
  return COPY_PREFIX + hash.digest('hex').slice(0, 12);
}

export function hasWholeCopy({ copy }: Installation, environment: Environment): boolean {
  return copyName(join(hooksFolder(environment), copy)) === copy;
}

export function isWritten(installation: Installation, environment: Environment): boolean {
  const text = relayText(installation);
  return (
    hasWholeCopy(installation, environment) &&
    RELAYS.every((name) => readTextFile(join(hooksFolder(environment), name)).text === text)
  );
}

function relayText(installation: Installation): string {
  return `// Written by \`drive-litter install\`. It starts the package or, when that has gone, the copy in this folder.
const INSTALLATION = ${asciiJson(installation)};
${disk.readFileSync(join(sourceOf(installation.dist), RELAY_FILE), 'utf8')}`;
}

/** The relay is replaced in one step, once its copy is whole, so the hooks work wherever this is stopped. */
export async function writeHooksFolder(installation: Installation, environment: Environment): Promise<void> {
  const folder = hooksFolder(environment);
  const copy = join(folder, installation.copy);
  try {
    if (!hasWholeCopy(installation, environment)) {
      const draft = `${copy}-draft`;
      fs.emptyDirSync(draft);
      fs.copySync(sourceOf(installation.dist), draft, { dereference: true });
      remove(copy);
      disk.renameSync(draft, copy);
    }
  } catch (error) {
    throw new UserError(`Cannot copy drive-litter to ${folder}: ${causeOf(error)}`, 'No settings were changed.');
  }
  const text = relayText(installation);
  for (const file of RELAYS.map((name) => readTextFile(join(folder, name)))) {
    if (file.text !== text) await replaceText(file, text);
  }
  for (const name of copiesIn(folder)) if (name !== installation.copy) remove(join(folder, name));
}

/** The build made them, but perhaps for another Node. Where a folder is read-only, the hooks do without. */
export async function ensureCodeCaches(environment: Environment): Promise<void> {
  const installation = readInstallation(environment);
  const copies = installation ? [join(hooksFolder(environment), installation.copy)] : [];
  for (const dist of [dirname(ownScript()), ...copies]) await writeCodeCaches(dist).catch(() => undefined);
}

/** Whatever else someone has put there stays. */
export function removeHooksFolder(environment: Environment): void {
  const folder = hooksFolder(environment);
  for (const name of [...RELAYS, ...copiesIn(folder)]) remove(join(folder, name));
  if (exists(disk, folder) && namesIn(disk, folder).length === 0) disk.rmdirSync(folder);
}

function copiesIn(folder: string): string[] {
  return namesIn(disk, folder).filter((name) => /^copy-[\da-f]{12}(?:-draft)?$/.test(name));
}

function remove(path: string): void {
  disk.rmSync(path, { recursive: true, force: true });
}
