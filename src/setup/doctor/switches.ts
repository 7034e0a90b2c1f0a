// What keeps a sound entry from running.
import { parse as parseToml } from 'smol-toml';
import type { Environment } from '../../host/environment.ts';
import { causeOf } from '../../host/errors.ts';
import { readTextFile } from '../../host/text-file.ts';
import { parseJsonc } from '../../json/jsonc.ts';
import { whyIgnored } from '../settings-file.ts';
import { type AgentSetup, variablesOf } from './agent-setup.ts';
import type { Check } from './check.ts';

const FIX = 'Remove that setting, or ask whoever manages it.';

export function checkSwitches(setup: AgentSetup, environment: Environment): Check[] {
  const { agent, settings, files, unreadable } = setup;
  const checks: Check[] = [];
  const report = (status: Check['status'], message: string, fix?: string): void => {
    if (!checks.some((check) => check.message === message))
      checks.push({ topic: 'agent-settings', status, agent: agent.name, message, fix });
  };
  const reportOff = (setting: string): void =>
    report('problem', `${setting} tells ${agent.title} not to run the hooks`, FIX);

  function valueIn(path: string, key: string): unknown {
    try {
      const { text } = readTextFile(path);
      const content = path.endsWith('.toml') ? parseToml(text) : parseJsonc(text);
      return key.split('.').reduce((value, name) => Reflect.get(Object(value), name), content);
    } catch (error) {
      // The rest of a TOML error quotes the file, which may hold a key to an account.
      const [cause] = causeOf(error).split('\n');
      if (!unreadable.has(path)) report('warning', `Cannot tell whether ${path} switches the hooks off: ${cause}`);
      return undefined;
    }
  }

  for (const file of files.filter(({ entries }) => entries.length > 0)) {
    const reason = whyIgnored(settings, file);
    if (reason) report('problem', `${agent.title} does not read ${file.path}, since ${reason}`);
  }
  const names = files.flatMap(({ entries }) => entries.map(({ name, hook }) => name ?? hook));
  for (const { key, files: paths, isOff } of settings.switches(environment)) {
    const decider = paths.map((path) => ({ path, value: valueIn(path, key) })).find(({ value }) => value !== undefined);
    if (decider && isOff(decider.value, names)) reportOff(`"${key}" in ${decider.path}`);
  }
  for (const name of settings.offVariables ?? []) {
    const file = files.find((each) => name in variablesOf(each));
    const value = (file ? variablesOf(file) : environment.env)[name] ?? '';
    if (/^(?:1|true|yes|on)$/i.test(value)) reportOff(`${name} in ${file?.path ?? 'the environment'}`);
  }
  return checks;
}
