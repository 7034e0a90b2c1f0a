import { isAbsolute } from 'node:path';
import type { Environment } from '../../host/environment.ts';
import { causeOf } from '../../host/errors.ts';
import { diskReader, targetIdentityOf } from '../../host/file-system.ts';
import { GUARDED_TOOLS } from '../../agents/claude/tools.ts';
import type { Check } from './text.ts';
import { type HookName } from '../install/hook-names.ts';
import { type HookEntry, entriesOf, ownScript } from '../install/entries.ts';
import type { ScopedSettings } from './agent-settings.ts';
import { probeHook } from './probe.ts';

export function checkHook(hook: HookName, files: ScopedSettings[], { env }: Environment): Check[] {
  const checks = files.flatMap(({ path, scope, settings }) =>
    entriesOf(settings, hook).map((entry): Check => {
      const fix = `drive-litter install${scope === 'local' ? '' : ` --scope ${scope}`} --apply`;
      try {
        probeHook(hook, ownArguments(entry), env);
        const missed = hook === 'pre-tool-use' ? toolsMissedBy(entry.group.matcher) : [];
        if (missed.length === 0)
          return { topic: hook, status: 'ok', message: `Answered a probe, as installed in ${path}` };
        return {
          topic: hook,
          status: 'warning',
          message: `Its matcher in ${path} leaves out ${missed.join(', ')}`,
          fix,
        };
      } catch (error) {
        return { topic: hook, status: 'problem', message: `As installed in ${path}, ${causeOf(error)}`, fix };
      }
    }),
  );
  if (checks.length > 0) return checks;
  return [
    { topic: hook, status: 'warning', message: 'Not installed for this folder', fix: 'drive-litter install --apply' },
  ];
}

/** A cloned repository can bring its own settings, so `doctor` runs nothing but Node on this very program. */
function ownArguments({ argv, group }: HookEntry): string[] {
  if (group.hooks[0]?.type !== 'command') throw new Error('its "type" is not "command"');
  if (!argv) throw new Error('it runs through a shell, so it was not probed');
  const [program = '', script = ''] = argv;
  if (!/^node(\.exe)?$/.test(program) && !isSameFile(program, process.execPath)) {
    throw new Error(`it is started by ${program}, so it was not probed`);
  }
  if (isSameFile(script, ownScript())) return argv;
  const isGone = isLocal(script) && !targetIdentityOf(diskReader, script);
  throw new Error(`it runs ${script}, which ${isGone ? 'does not exist' : 'is not this copy and was not probed'}`);
}

function isSameFile(path: string, ours: string): boolean {
  return path === ours || (isLocal(path) && targetIdentityOf(diskReader, path) === targetIdentityOf(diskReader, ours));
}

/** Merely opening a network path sends credentials. */
function isLocal(path: string): boolean {
  return isAbsolute(path) && !/^[/\\]{2}/.test(path);
}

/** Plain names match exactly; anything else is a regular expression. */
function toolsMissedBy(matcher: unknown): string[] {
  if (typeof matcher !== 'string' || matcher === '' || matcher === '*') return [];
  const pattern = new RegExp(/^[\w|]+$/.test(matcher) ? `^(?:${matcher})$` : matcher);
  return Object.keys(GUARDED_TOOLS).filter((tool) => !pattern.test(tool));
}
