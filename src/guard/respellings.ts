// Whether the hook may run a corrected command in place of the one that was asked for.
import type { Command } from '../shell/model.ts';
import { CATALOGUE } from './catalogue.ts';
import type { Objection } from './objections.ts';
import type { Analysis } from './rule.ts';

/** Only in the call's own text: inside a script for another shell, an edit would have to suit the quotes around it. */
export function isRespelling({ rule, respelling, isWaived }: Objection, { shell, isShellGuessed }: Analysis): boolean {
  if (!respelling || respelling.of.isNested || isWaived || isShellGuessed) return false;
  if (rule === 'budget-exhausted' || (shell !== 'bash' && shell !== 'powershell')) return false;
  return CATALOGUE[rule].respellings?.[shell]?.includes(respelling.kind) ?? false;
}

/**
 * Mending one command also lets those after it run, so the whole corrected call counts. What cannot be read may do
 * anything. A word that only looks like a delete costs no more than the warning or refusal that the call then gets.
 */
export function mayRunUnasked({ commands, unread }: Analysis, text: string): boolean {
  if (unread.length > 0 || callsDestroyingMethod(text)) return false;
  return !commands.some((command) => mayDestroy(command) || losesBackslash(command));
}

/** No rule can tell that `HKLM\Software` or `a\b` is a path, but a correction must not vouch for it. */
function losesBackslash({ args }: Command): boolean {
  return args.some(({ withBackslashes = '' }) => /\\\w/.test(withBackslashes));
}

const DELETES =
  'rm[di]?|rmdir|rd|(?:user|group)?del|s?delete|erase|unlink|shred|rimraf|trash|remove|destroy|purge|prune';
const EMPTIES = '(?:dist)?clean(?:up)?|clear|wipe|reset|drop|truncate|flush|expire|discard|unins[a-z]*|unregister';
const OVERWRITES = 'mv|move|mir|dd|force|overwrite|(?:pg_|mongo)restore|diskpart|mkfs';
const KILLS =
  '(?:[fp]|ts|task)?kill|stop|spps|down|terminate|abort|cancel|drain|restart|reboot|shutdown|logoff|dis(?:able|mount)';
const DESTROYING_WORD = new RegExp(
  `(?<![a-z])(?:${DELETES}|${EMPTIES}|${OVERWRITES}|${KILLS})(?:all|tree|dirs?|file|sync|db|user|value)?(?![a-z])`,
  'i',
);

/** Programs that destroy by a name or a switch which means nothing of the kind elsewhere. */
const DESTROYING_START = new RegExp(
  `^(?:${[
    '(?:format|format-volume|initialize-disk|cipher|fsutil|bcdedit|takeown|setx|set-content) ',
    String.raw`(?:msiexec|chkdsk) .*/[xf]|schtasks .*/end|net .*/d\b|wevtutil cl|ipconfig .*/release|icacls .*/deny`,
    String.raw`reg (?:restore|.*/f\b)|robocopy .*/mov`,
    String.raw`git .*(?:checkout|restore|(?:branch|tag|update-ref|switch|push) (?:.* )?(?:-[a-z]*[df]|--mirror|[+:]))`,
  ].join('|')})`,
  'i',
);

/** These only look, whatever they look for. */
const SEARCHES = /^(?:[ef]?grep|rg|findstr|select-string|ls|get-\w+|where|which)$/;

/** A folder, or a file that nothing runs, such as `src/` and `DeleteDialog.tsx`. */
const MERE_NAME = /(?<![\w.-])[\w.-]+(?:[/\\]|\.(?:[jt]sx|json|md|txt|ya?ml|css|html|log|cs|java|go|rs)(?![\w.(]))/gi;

function mayDestroy({ program, args, stdin }: Command): boolean {
  if (SEARCHES.test(program)) return false;
  // A container that `--rm` deletes is the one that the same command makes.
  const words = args.map(({ value }) => value).filter((value) => value !== '--rm');
  const line = [program, ...words, stdin?.value ?? ''].join(' ');
  return DESTROYING_START.test(line) || hasDestroyingWord(line.replace(MERE_NAME, ' ').replaceAll(' -X', ' '));
}

/** PowerShell's `$_.Kill()` and `[IO.File]::Delete($a)` are no commands, so only the text shows them. */
function callsDestroyingMethod(text: string): boolean {
  const methods = text.match(/(?<=\.|::)\w+(?=\()/g) ?? [];
  return methods.some((name) => /^(?:writeall|setenv|closemain)/i.test(name) || hasDestroyingWord(name));
}

function hasDestroyingWord(text: string): boolean {
  return DESTROYING_WORD.test(text.replace(/(?<=[a-z])(?=[A-Z])/g, ' '));
}
