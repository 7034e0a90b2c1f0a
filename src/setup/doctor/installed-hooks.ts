// Which of our hooks each agent would run, whether they work, and how to mend those that do not.
import { basename, dirname } from 'node:path';
import { HOOK_NAMES, type HookName } from '../../agents/agent.ts';
import type { HookEntry } from '../../agents/agent-settings.ts';
import { startsDependency } from '../../agents/hook-command.ts';
import { DEFAULT_AGENT } from '../../agents/index.ts';
import { isWholePackage, packageDist } from '../../bundles/installation.ts';
import { trackedFiles } from '../../git/files.ts';
import { checkoutTopOf } from '../../host/dot-git.ts';
import type { Environment } from '../../host/environment.ts';
import { causeOf } from '../../host/errors.ts';
import { diskReader } from '../../host/file-system.ts';
import { createGit } from '../../host/git.ts';
import { hasWholeCopy, hooksFolder, readInstallation, relayScript } from '../install/hooks-folder.ts';
import { isSameFile, listsDependency } from '../program.ts';
import type { AgentSetup, ScopedFile } from './agent-setup.ts';
import type { Check, Repair } from './check.ts';
import { verifyEntry } from './probe.ts';

interface PlacedHook {
  /** The agent whose settings hold it. */
  owner: AgentSetup;
  file: ScopedFile;
  entry: HookEntry;
}

interface InstalledHook extends PlacedHook {
  check: Check;
}

/** An optional hook is not missed. The plugin has the others. */
const USUAL_HOOKS: HookName[] = ['session-start', 'pre-tool-use'];

/** These fetch a package that is not installed, unless told not to. */
const FETCHING_RUNNER = /^(?:(?:.*[/\\])?npx|bunx|pnpx|npm exec|\w+ dlx)(?!.* --(?:no|no-install|offline) )/;

const TEAM_ADVICE = 'Make drive-litter a dev dependency of the project, and run drive-litter install --repair.';

export async function checkHooks(setups: AgentSetup[], environment: Environment): Promise<Check[]> {
  const installed: InstalledHook[] = [];
  for (const owner of setups) {
    for (const placed of owner.files.flatMap((file) => file.entries.map((entry) => ({ owner, file, entry })))) {
      installed.push({
        ...placed,
        check: await withRemedy(await checkEntry(placed, setups, environment), placed, environment),
      });
    }
  }
  const noneIsPresent = !setups.some(({ isPresent }) => isPresent);
  return setups
    .filter(({ agent, isPresent }) => isPresent || (noneIsPresent && agent.name === DEFAULT_AGENT))
    .flatMap((setup) => checkAgent(setup, installed).map((check) => ({ ...check, agent: setup.agent.name })));
}

function checkAgent(setup: AgentSetup, installed: InstalledHook[]): Check[] {
  const { agent, files } = setup;
  const run = installed.filter(({ owner, file, entry: { otherReader: other } }) => {
    return (
      owner === setup || (other?.agent === agent.name && other.effect === 'guards' && other.scopes.includes(file.scope))
    );
  });
  const hasPlugin = files.find(({ enablesPlugin }) => enablesPlugin !== undefined)?.enablesPlugin === true;
  if (run.length === 0 && !hasPlugin && agent.name !== DEFAULT_AGENT) {
    const message = `${agent.title} is on this machine, and is not guarded in this folder`;
    return [{ topic: 'agents', status: 'warning', message, repair: forUser(setup, USUAL_HOOKS) }];
  }
  const checks = HOOK_NAMES.flatMap((hook) => {
    const entries = run.filter(({ entry }) => entry.hook === hook);
    return checkHook(hook, setup, entries, hasPlugin && USUAL_HOOKS.includes(hook));
  });
  // A hook that is set for two events gives the same check twice.
  return checks.filter(
    (check, index) => checks.findIndex((one) => one.topic === check.topic && one.message === check.message) === index,
  );
}

function checkHook(topic: HookName, setup: AgentSetup, entries: InstalledHook[], isInPlugin: boolean): Check[] {
  const { agent } = setup;
  const checks = entries.map(({ owner, file, check }): Check => {
    if (owner === setup) return check;
    return { ...check, message: `${agent.title} also runs the entry in ${file.path}` };
  });
  if (isInPlugin) checks.push({ topic, status: 'ok', message: `${agent.title} runs it from the drive-litter plugin` });
  if (!USUAL_HOOKS.includes(topic) || checks.some(({ status, repair }) => status !== 'problem' || repair))
    return checks;
  const message = `Not installed for this folder, so ${agent.title} does not run it`;
  return [...checks, { topic, status: 'warning', message, repair: forUser(setup, [topic]) }];
}

/** What is missing is added to the person's own settings, which no one else gets. */
function forUser({ agent }: AgentSetup, hooks: HookName[]): Repair {
  return { agent: agent.name, scope: 'user', hooks };
}

async function checkEntry(placed: PlacedHook, setups: AgentSetup[], environment: Environment): Promise<Check> {
  const { owner, file, entry } = placed;
  const { hook: topic, otherReader: other } = entry;
  const isHarmful = other?.effect === 'disables' && other.scopes.includes(file.scope);
  const disabled = isHarmful ? setups.find(({ agent }) => agent.name === other.agent) : undefined;
  const harm = disabled
    ? [`The entry in ${file.path} is from an older drive-litter, and makes ${disabled.agent.title} deny every call`]
    : [];
  try {
    const proof = `${await verifyEntry(entry, owner, environment)}, as installed in ${file.path}`;
    const concerns = [...gapsIn(entry, owner, file), ...(disabled ? harm : weaknessesOf(placed, environment))];
    if (concerns.length === 0)
      return { topic, status: 'ok', message: [proof, owner.settings.unseenCondition].filter(Boolean).join('. ') };
    return { topic, status: disabled?.isPresent ? 'problem' : 'warning', message: concerns.join('. ') };
  } catch (error) {
    return {
      topic,
      status: 'problem',
      message: [`As installed in ${file.path}, ${causeOf(error)}`, ...harm].join('. '),
    };
  }
}

/** Why an entry that works today may not tomorrow. */
function weaknessesOf({ entry: { program }, file: { path } }: PlacedHook, environment: Environment): string[] {
  if (program.kind === 'runner') {
    const line = program.words.join(' ');
    return FETCHING_RUNNER.test(line)
      ? [`${path} runs ${line}, which would fetch whatever is published under that name`]
      : [];
  }
  if (program.kind === 'relative')
    return startsDependency(program)
      ? [`The entry in ${path} does not work in a worktree that has no node_modules`]
      : [];
  if (program.kind === 'dependency') return [];
  if (!isSameFile(program.script, relayScript(environment)))
    return [`The entry in ${path} names the package's folder, so it stops when Node or the package moves`];
  const installation = readInstallation(environment);
  const copy = `copy of drive-litter in ${hooksFolder(environment)}`;
  if (!installation || !hasWholeCopy(installation, environment)) return [`The ${copy} is damaged`];
  const dist = packageDist(installation, environment.env);
  if (dist && isWholePackage(dist)) return [];
  return [
    `Its package ${dist ? 'is damaged' : 'has gone'}, so it runs from the ${copy}. Run the repair from an installed package`,
  ];
}

/** A repair never puts a path of this machine in the place of what a team committed. */
async function withRemedy(check: Check, { owner, file, entry }: PlacedHook, environment: Environment): Promise<Check> {
  if (check.status === 'ok') return check;
  const isPortable = file.entries.some(({ program }) => startsDependency(program)) || listsDependency(environment.cwd);
  const isTeams =
    file.scope === 'project' ? entry.program.kind !== 'path' || (await isCommitted(file.path, environment)) : false;
  if (isTeams && !isPortable) return { ...check, fix: TEAM_ADVICE };
  return { ...check, repair: { agent: owner.agent.name, scope: file.scope, hooks: [entry.hook] } };
}

/** Also true when git cannot say. */
async function isCommitted(path: string, { env }: Environment): Promise<boolean> {
  const cwd = dirname(path);
  if (!checkoutTopOf(diskReader, cwd)) return false;
  const tracked = await trackedFiles(createGit(env), { cwd, searchUpwards: true }).catch(() => undefined);
  return tracked?.includes(basename(path)) ?? true;
}

/** The tools and events for which the hook should run, and would not. */
function gapsIn(
  { hook, event, matcher }: HookEntry,
  { settings }: AgentSetup,
  { path, entries }: ScopedFile,
): string[] {
  const triggers = settings.triggers[hook];
  const tools = (triggers.find((trigger) => trigger.event === event)?.tools ?? []).filter(
    (tool) => !matches(matcher, tool),
  );
  const events = triggers
    .map((trigger) => trigger.event)
    .filter((name) => !entries.some((entry) => entry.hook === hook && entry.event === name));
  return [
    ...(tools.length > 0 ? [`Its matcher in ${path} leaves out ${tools.join(', ')}`] : []),
    ...(events.length > 0 ? [`${path} does not set it for ${events.join(', ')}`] : []),
  ];
}

/** Plain names match exactly; anything else is a regular expression. */
function matches(matcher: unknown, tool: string): boolean {
  if (typeof matcher !== 'string' || matcher === '' || matcher === '*') return true;
  return new RegExp(/^[\w|]+$/.test(matcher) ? `^(?:${matcher})$` : matcher).test(tool);
}
