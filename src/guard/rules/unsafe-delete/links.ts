// `git worktree remove` can follow a junction, such as a shared node_modules, and empty the folder that it names.
import { isAtOrBelow, sameName, type WindowsPath } from '../../../paths/windows-path.ts';
import { type Command, isKnown } from '../../../shell/model.ts';
import type { GitCommand } from '../../git-command.ts';
import { actualPath, type PathUse } from '../../paths/uses.ts';
import { type Removal, removalsIn, runInstead } from '../../removals.ts';
import { type Analysis, type Hit, shown } from '../../rule.ts';

/** Each is compared with all that comes before it in the call. */
const MOST_REMOVALS = 50;

const DELETES = /^(?:rm|rmdir|rd|del|unlink|remove-item|rimraf)$/;
const LISTS = /^(?:get-childitem|ls)$/;

/** The folder that holds what git is given, and whether git is sure to be given all of it. */
interface Reach {
  tree: WindowsPath;
  isSure: boolean;
}

export function* removalsThroughLinks(analysis: Analysis): Iterable<Hit> {
  const { commands, paths, gitCommands, context } = analysis;
  const calls = gitCommands.filter(({ verb }) => verb === 'worktree remove').slice(0, MOST_REMOVALS);
  const removals = calls.length > 0 ? removalsIn(analysis) : [];
  for (const call of calls) {
    const earlier = commands.slice(0, commands.indexOf(call.command));
    const before = new Set<Command | undefined>(earlier);
    const earlierUses = paths.filter(({ command }) => before.has(command));
    const removal = removals.find(({ use }) => use.command === call.command);
    const reach = removal ? namedReach(removal) : listedReach(call, earlier, earlierUses);
    if (!reach) continue;
    const links = context.disk.linksOutOf(reach.tree).filter((link) => !earlierUses.some((use) => unlinks(use, link)));
    // Git only unlinks a link to a file, and under WSL any link.
    const junction = context.linuxDrives ? undefined : links.find((each) => context.disk.isFolder(each));
    const link = junction ?? links[0];
    if (!link) continue;
    const isOneWorktree = removal && sameName(context.disk.worktreeIn(reach.tree, 'glance') ?? '', reach.tree);
    yield {
      span: call.operands[0] ?? call.command,
      onlyWarns: !junction || !reach.isSure || earlier.some(mayUnlink),
      message:
        `${shown(link)} leads out of its worktree, and git may follow it and empty the folder that it names. Remove ` +
        'the link first, or use drive-litter clean --worktree, which follows no link and can be undone.',
      correction: isOneWorktree ? runInstead(removal, 'clean --worktree', reach.tree) : undefined,
    };
  }
}

function namedReach({ tree, use: { path, word } }: Removal): Reach {
  return { tree, isSure: isKnown(path) || [word, ...(word.origins ?? [])].some(({ text }) => /\*\/?$/.test(text)) };
}

/** `Get-ChildItem DIR | ForEach-Object { git worktree remove $_ }`, with no filter between the two. */
function listedReach(call: GitCommand, earlier: Command[], uses: PathUse[]): Reach | undefined {
  const listing = uses.findLast(({ command }) => LISTS.test(command?.program ?? ''));
  const tree = listing && actualPath(listing)?.replace(/\\\*$/, '');
  if (!tree || isKnown(call.operands[0]?.value ?? '\0')) return undefined;
  const last = earlier.findLast(({ program }) => program !== 'xargs');
  return { tree, isSure: last === listing.command && !last?.args.some(({ value }) => /^-(?:fi|inc|ex)/i.test(value)) };
}

/** With a slash at its end, the path names the link's target. */
function unlinks(use: PathUse, link: WindowsPath): boolean {
  const path = DELETES.test(use.command?.program ?? '') && !use.isRedirect ? actualPath(use) : undefined;
  if (!path) return false;
  return sameName(path, link) ? !use.path.endsWith('/') : use.access === 'remove' && isAtOrBelow(path, link);
}

/** In a way that cannot be followed: by a computed path, by a search, or with `(Get-Item …).Delete()`. */
function mayUnlink({ program, args }: Command): boolean {
  if (DELETES.test(program)) return args.length === 0 || args.some(({ value }) => !isKnown(value));
  return /^(?:get-item|find|fsutil|junction(?:64)?)$/.test(program);
}
