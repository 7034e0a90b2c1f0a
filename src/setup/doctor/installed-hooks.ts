// Which of our hooks each agent would run: none, one that works, one that does not, or two.
import { HOOK_NAMES, type HookName } from '../../agents/agent.ts';
import type { HookEntry } from '../../agents/agent-settings.ts';
import { DEFAULT_AGENT } from '../../agents/index.ts';
import type { Environment } from '../../host/environment.ts';
import { causeOf } from '../../host/errors.ts';
import { type AgentSetup, type ScopedFile, settingsCommand } from './agent-setup.ts';
import type { Check } from './check.ts';
import { verifyEntry } from './probe.ts';

interface InstalledHook {
  /** The agent whose settings hold it. */
  owner: AgentSetup;
  file: ScopedFile;
  entry: HookEntry;
  check: Check;
}

export function checkHooks(setups: AgentSetup[], environment: Environment): Check[] {
  const installed = setups.flatMap((owner) =>
    owner.files.flatMap((file) =>
      file.entries.map((entry) => ({
        owner,
        file,
        entry,
        check: checkEntry({ owner, file, entry }, setups, environment),
      })),
    ),
  );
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
    return [{ topic: 'agents', status: 'warning', message, fix: settingsCommand('install', agent, 'user') }];
  }
  const checks = HOOK_NAMES.flatMap((hook) => {
    const entries = run.filter(({ entry }) => entry.hook === hook);
    return checkHook(hook, setup, entries, hasPlugin && hook !== 'post-tool-use');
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
  if (checks.length === 0 && topic !== 'post-tool-use') {
    const message = `Not installed for this folder, so ${agent.title} does not run it`;
    return [{ topic, status: 'warning', message, fix: settingsCommand('install', agent, 'local') }];
  }
  return [...checks, ...spokenTwice(topic, setup, entries, isInPlugin)];
}

function spokenTwice(topic: HookName, setup: AgentSetup, entries: InstalledHook[], isInPlugin: boolean): Check[] {
  const working = entries.filter(({ check }) => check.status !== 'problem');
  const firstEventOf = ({ settings }: AgentSetup): string | undefined => settings.triggers[topic][0]?.event;
  const commandOf = ({ entry }: InstalledHook): string => JSON.stringify([entry.program, entry.options]);
  const speakers = working
    .filter(({ owner, entry }) => entry.event === firstEventOf(owner))
    .filter((one, index, all) => !setup.settings.mergesRepeats || all.map(commandOf).indexOf(commandOf(one)) === index);
  const places = [...speakers.map(({ file }) => file.path), ...(isInPlugin ? ['the drive-litter plugin'] : [])];
  const spare = speakers.find(({ owner }) => owner === setup) ?? speakers[0];
  if (places.length < 2 || !spare) return [];
  const message = `${setup.agent.title} would say everything twice, as it runs this hook from ${places.join(' and from ')}`;
  // Within one file, `install` leaves a single entry.
  const verb = new Set(places).size === 1 ? 'install' : 'uninstall';
  const fix = settingsCommand(verb, spare.owner.agent, spare.file.scope, '--only', topic);
  return [{ topic, status: 'warning', message, fix }];
}

function checkEntry(
  { owner, file, entry }: Omit<InstalledHook, 'check'>,
  setups: AgentSetup[],
  environment: Environment,
): Check {
  const topic = entry.hook;
  const fix = settingsCommand('install', owner.agent, file.scope);
  const { otherReader: other } = entry;
  const isOutdated = other?.effect === 'disables';
  const disabled =
    isOutdated && other.scopes.includes(file.scope) && setups.find(({ agent }) => agent.name === other.agent);
  const harm = disabled ? `, and makes ${disabled.agent.title} deny every call` : '';
  const outdated = isOutdated ? [`The entry in ${file.path} is from an older drive-litter${harm}`] : [];
  try {
    const proof = `${verifyEntry(entry, owner, environment)}, as installed in ${file.path}`;
    const concerns = [...gapsIn(entry, owner, file), ...outdated];
    if (concerns.length === 0)
      return { topic, status: 'ok', message: [proof, owner.settings.unseenCondition].filter(Boolean).join('. ') };
    return { topic, status: disabled && disabled.isPresent ? 'problem' : 'warning', message: concerns.join('. '), fix };
  } catch (error) {
    const message = [`As installed in ${file.path}, ${causeOf(error)}`, ...outdated].join('. ');
    return { topic, status: 'problem', message, fix };
  }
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
