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
export function mayRunUnasked({ commands, unread }: Analysis): boolean {
  return unread.length === 0 && !commands.some((command) => mayDestroy(command) || losesBackslash(command));
}

/** No rule can tell that `HKLM\Software` or `a\b` is a path, but a correction must not vouch for it. */
function losesBackslash({ args }: Command): boolean {
  return args.some(({ withBackslashes = '' }) => /\\\w/.test(withBackslashes));
}

const DELETES = 'rm[di]?|rmdir|rd|del|erase|unlink|shred|rimraf|trash|remove|delete|destroy|purge|prune|clean|clear';
const EMPTIES = 'drop|truncate|flush(?:all|db)|unins\\w*|unregister|diskpart|mkfs|mir|move?(?<=/move?)|hard(?<=--hard)';
const KILLS = '(?:p|ts|task)?kill|stop|spps|down|terminate|restart|reboot|shutdown|logoff';
const DESTROYING_WORD = new RegExp(
  String.raw`(?:(?<!\w)|-X)(?:${DELETES}|${EMPTIES}|${KILLS})(?:all|tree|dirs?|file|sync)?(?![\w/\\]|\.(?!exe|bat|cmd|sh|ps1))`,
  'i',
);

/** Programs that destroy by a name or a switch which means nothing of the kind elsewhere. */
const DESTROYING_START =
  /^(?:format|cipher|msiexec .*\/x|schtasks .*\/end|net .*\/d\b|wevtutil cl|git .*(?:-D\b|checkout|restore|push (?:.* )?(?:-[fd]|--force|--mirror|[+:])))/;

function mayDestroy({ program, args, stdin }: Command): boolean {
  // A container that `--rm` deletes is the one that the same command makes.
  const words = args.map(({ value }) => value).filter((value) => value !== '--rm');
  const line = [program.replace(/^format-.*/, ''), ...words, stdin?.value ?? ''].join(' ');
  return DESTROYING_WORD.test(line) || DESTROYING_START.test(line);
}
