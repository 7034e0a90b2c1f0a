// From the scan, through the questions, to one plan and one run.
import { counted } from '../../collections/wording.ts';
import { type IgnorePlan, type ListName, planIgnore } from '../../config/edit-ignore.ts';
import { replaceText } from '../../host/text-file.ts';
import { printable } from '../../paths/printable.ts';
import { abridgeLines } from '../../report/abridge.ts';
import { describeUnreadable, formatTotalBytes } from '../../report/format.ts';
import { ignoreLines } from '../../report/ignore-text.ts';
import { begin, Cancelled, end, show } from '../../report/prompts.ts';
import { commandLine } from '../../report/suggest.ts';
import { searchedLines } from '../../report/worktrees-report.ts';
import type { Machine } from '../../scan/machine.ts';
import { hasPlaceToLook } from '../../scan/scan.ts';
import type { Coverage } from '../../scan/sweep/search.ts';
import type { Proven } from '../../selection/item.ts';
import { Selection } from '../../selection/selection.ts';
import { type Context, EXIT } from '../command.ts';
import { type ChangeOptions, planAndApply } from '../plan-and-apply.ts';
import { changeFor } from '../run-choices.ts';
import { openScope, scopeArguments } from '../scope.ts';
import { mayApply } from '../shared-options.ts';
import { Decisions } from './decisions.ts';
import { Dialogue } from './dialogue.ts';
import { review, type Triage, weighed } from './review.ts';
import { reviewWorktrees, worktreesBeside } from './worktree-questions.ts';

const LISTS: readonly ListName[] = ['disposable', 'ignore'];

export async function runTriage(options: ChangeOptions, context: Context): Promise<number> {
  const { terminal } = context;
  const { style } = terminal;
  const opened = await openScope(options, context);
  const { machine } = opened.scanner;
  const selection = new Selection(opened.scanner, opened.scope);
  const { litter, worktrees, ...coverage } = await opened.withProgress(() => gather(selection));
  const unread = coverage.unreadable.map(describeUnreadable);
  const gaps = [
    ...searchedLines(coverage).map((line) => style.dim(line)),
    ...abridgeLines([...new Set(unread)]).map((line) => style.yellow(line)),
  ];
  if (litter.length + worktrees.length === 0) {
    terminal.print([...gaps, `Nothing to go through${unread.length > 0 ? ', but the search is incomplete' : ''}.`]);
    return unread.length > 0 ? EXIT.incomplete : EXIT.ok;
  }

  const counts = [
    litter.length > 0 && counted(litter.length, 'finding'),
    worktrees.length > 0 && counted(worktrees.length, 'worktree'),
  ];
  begin(
    `${counts.filter(Boolean).join(', ')}, ${formatTotalBytes([...litter, ...worktrees])}. Nothing changes until you confirm.`,
  );
  show(gaps);
  const dialogue = new Dialogue(style);
  const { config } = machine;
  let decisions: Decisions;
  try {
    decisions = await dialogue.run(async () => {
      const triage: Triage = { opened, selection, style, dialogue, decisions: new Decisions() };
      machine.config = config;
      await review(triage, litter);
      await reviewWorktrees(triage, worktrees);
      return triage.decisions;
    });
  } catch (error) {
    if (!(error instanceof Cancelled)) throw error;
    end('Stopped. Nothing was changed.');
    return EXIT.ok;
  }

  const commands = decisions.commands(scopeArguments(opened.scope));
  end(commands.length > 0 ? 'Here is the plan.' : 'You kept everything, so nothing was changed.');
  if (commands.length === 0) return EXIT.ok;
  try {
    const repo = [...(options.repo ?? []), ...decisions.repos];
    return await carryOut(machine, decisions, { ...options, repo, apply: true }, context);
  } finally {
    // Also when the plan fell through, so that the answers are not lost.
    terminal.print(['', 'The same choices, as commands:', ...commands.map((line) => `  ${printable(line)}`)]);
  }
}

/** `--project` and `--since` are about litter, so they leave the machine's worktrees out. */
async function gather(selection: Selection): Promise<Coverage & { litter: Proven[]; worktrees: Proven[] }> {
  const { scanner, scope } = selection;
  const picked = hasPlaceToLook(scanner.machine, scope) ? await selection.all() : { parts: [], others: [] };
  const litter = await weighed(selection, picked);
  const more =
    scope.project || scope.sinceMs !== undefined
      ? { worktrees: [], searched: [], notSearched: [], unreadable: [] }
      : await worktreesBeside(selection, litter);
  return { ...more, litter, unreadable: [...(picked.unreadable ?? []), ...more.unreadable] };
}

async function carryOut(
  machine: Machine,
  decisions: Decisions,
  options: ChangeOptions,
  context: Context,
): Promise<number> {
  const { terminal } = context;
  const choices = decisions.choices();
  const edited = LISTS.filter((list) => decisions.lists[list].length > 0);
  const editOf = (list: ListName): IgnorePlan => planIgnore(machine, 'add', decisions.lists[list], list);
  const editLines = edited.flatMap((list) => ignoreLines(editOf(list), 'is already on the list', terminal.style));
  if (choices.length === 0) terminal.print(editLines);

  // One question covers both the run and the config. Only a plan that moves nothing leaves it still to be asked.
  let [wasAsked, isConfirmed] = [false, false];
  const change = changeFor(choices, options, context);
  const propose: typeof change.propose = async (host, opened) => {
    host.machine.config = { ...host.machine.config, disposable: machine.config.disposable };
    const proposal = await change.propose(host, opened);
    wasAsked ||= proposal.planned.length > 0;
    const resultLines: typeof proposal.resultLines = (result) => {
      isConfirmed = true;
      return proposal.resultLines(result);
    };
    return { ...proposal, lines: [...proposal.lines, ...editLines], resultLines };
  };
  const exitCode = choices.length > 0 ? await planAndApply(options, context, { ...change, propose }) : EXIT.ok;
  if (edited.length > 0 && !wasAsked) {
    isConfirmed = await mayApply(options);
    if (!isConfirmed) terminal.print(['Nothing was changed.']);
  }

  for (const list of isConfirmed ? edited : []) {
    const { file, text } = editOf(list);
    await replaceText(file, text);
    const remove = ['ignore', ...(list === 'disposable' ? ['--disposable'] : []), '--remove'];
    const undo = commandLine(...remove, ...decisions.lists[list], '--apply') ?? commandLine(...remove);
    terminal.print([printable(`Saved the config's ${list} list. To take that back: ${undo}`)]);
  }
  return exitCode;
}
