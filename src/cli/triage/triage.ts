// From the scan, through the questions, to one plan and one run.
import { planIgnore } from '../../config/edit-ignore.ts';
import { replaceText } from '../../host/text-file.ts';
import { printable } from '../../paths/printable.ts';
import { counted, formatBytes } from '../../report/format.ts';
import { ignoreLines } from '../../report/ignore-text.ts';
import { begin, Cancelled, end, show } from '../../report/prompts.ts';
import { NOT_WINDOWS } from '../../report/scan-text.ts';
import { commandLine } from '../../report/suggest.ts';
import { hasPlaceToLook } from '../../scan/scan.ts';
import { Selection } from '../../selection/selection.ts';
import { type Context, EXIT } from '../command.ts';
import { type ChangeOptions, planAndApply } from '../plan-and-apply.ts';
import { changeFor } from '../run-choices.ts';
import { openScope, scopeArguments } from '../scope.ts';
import { mayApply } from '../shared-options.ts';
import { Decisions } from './decisions.ts';
import { review, type Triage, weighed } from './review.ts';

type TriageOptions = ChangeOptions & { verbose?: boolean | undefined };

export async function runTriage(options: TriageOptions, context: Context): Promise<number> {
  const { terminal } = context;
  const opened = await openScope(options, context);
  const { scanner, scope } = opened;
  if (!hasPlaceToLook(scanner.machine, scope)) {
    terminal.print(NOT_WINDOWS);
    return EXIT.ok;
  }
  const selection = new Selection(scanner, scope);
  const { unreadable = [], ...all } = await opened.withProgress(() => selection.all());
  const findings = await opened.withProgress(() => weighed(selection, all));
  const unread = unreadable.map(({ path, reason }) =>
    terminal.style.yellow(printable(`Could not read ${path}: ${reason}.`)),
  );
  if (findings.length === 0) {
    terminal.print([...unread, `No litter found${unread.length > 0 ? ', but the scan is incomplete' : ''}.`]);
    return unread.length > 0 ? EXIT.incomplete : EXIT.ok;
  }

  const triage: Triage = { opened, selection, style: terminal.style, decisions: new Decisions() };
  const bytes = findings.reduce((sum, finding) => sum + finding.bytes, 0);
  begin(`${counted(findings.length, 'finding')}, ${formatBytes(bytes)}. Nothing changes until you confirm the plan.`);
  show(unread);
  try {
    await review(triage, findings);
  } catch (error) {
    if (!(error instanceof Cancelled)) throw error;
    end('Stopped. Nothing was changed.');
    return EXIT.ok;
  }

  const commands = triage.decisions.commands(scopeArguments(scope));
  end(commands.length > 0 ? 'Here is the plan.' : 'You kept everything, so nothing was changed.');
  if (commands.length === 0) return EXIT.ok;
  try {
    return await carryOut(triage, { ...options, apply: true }, context);
  } finally {
    // Also when the plan fell through, so that the answers are not lost.
    terminal.print(['', 'The same choices, as commands:', ...commands.map((line) => `  ${printable(line)}`)]);
  }
}

async function carryOut(
  { opened, decisions, style }: Triage,
  options: TriageOptions,
  context: Context,
): Promise<number> {
  const { ignored } = decisions;
  const choices = decisions.choices();
  const ignoring = ignored.length > 0 ? planIgnore(opened.scanner.machine, 'add', ignored) : undefined;
  if (ignoring) context.terminal.print(ignoreLines(ignoring, 'is already on the list', style));

  // One question covers both the run and the config. Only a plan that moves nothing leaves it still to be asked.
  let [wasAsked, isConfirmed] = [false, false];
  const change = changeFor(choices, options, context);
  const propose: typeof change.propose = async (...args) => {
    const proposal = await change.propose(...args);
    wasAsked ||= proposal.planned.length > 0;
    const resultLines: typeof proposal.resultLines = (result) => {
      isConfirmed = true;
      return proposal.resultLines(result);
    };
    return { ...proposal, resultLines };
  };
  const exitCode = choices.length > 0 ? await planAndApply(options, context, { ...change, propose }) : EXIT.ok;
  if (ignoring && !wasAsked) {
    isConfirmed = await mayApply(options);
    if (!isConfirmed) context.terminal.print(['Nothing was changed.']);
  }

  if (ignoring && isConfirmed) {
    await replaceText(ignoring.file, ignoring.text);
    const undo = commandLine('ignore', '--remove', ...ignored, '--apply') ?? 'drive-litter ignore --remove';
    context.terminal.print([printable(`Now ignoring ${counted(ignored.length, 'path')}. To take that back: ${undo}`)]);
  }
  return exitCode;
}
