import { type Coverage, type OnProgress, readCalls } from '../records/read.ts';
import type { RecordFiles } from '../records/files.ts';
import type { RuleLevel } from '../../config/vocabulary.ts';
import { readAgentCwd } from '../../paths/drive-map.ts';
import type { Machine } from '../../scan/machine.ts';
import { SHELLS } from '../../shell/model.ts';
import { CATALOGUE, levelOf, RULE_NAMES, type RuleName } from '../../guard/catalogue.ts';
import { type Objection, objectionsTo } from '../../guard/objections.ts';
import { analyse, cleanScript } from '../../guard/analysis.ts';
import { type Action, judge, type Verdict } from '../../guard/verdict.ts';
import { perFolder, replayContexts, toolCallOf } from '../records/replay.ts';
import { HitCounter, type Sample } from './hit-counter.ts';

const CHANNELS = [...SHELLS, 'file-tool'] as const;
export type Channel = (typeof CHANNELS)[number];

export interface Rate {
  /** Calls, however often each one fired. */
  hits: number;
  refusals: number;
  /** Calls that the hook would have corrected. They are not among the refusals. */
  corrections: number;
  rate: number;
  samples: Sample[];
}

export interface RuleRate extends Rate {
  rule: Objection['rule'];
  level: RuleLevel;
}

export interface ChannelRates {
  shell: Channel;
  seen: number;
  /** Calls with a part that the guard could not read. */
  flagged: number;
  rules: RuleRate[];
  /** What the rules that are on would have done together. */
  overall: Rate;
  baseline: Rate;
}

export interface Measurement {
  shells: ChannelRates[];
  notMeasured: RuleName[];
  coverage: Coverage;
}

/** These fire on what the disk held at the time, which no record keeps. */
const NEED_THE_DISK = RULE_NAMES.filter((rule) => CATALOGUE[rule].needsDisk);
const MEASURED = RULE_NAMES.filter((rule) => !NEED_THE_DISK.includes(rule));

/** The naive guard: anything shaped like `/d/…`. */
const PATH_SHAPE = /(?<![\w./-])\/[a-z]\//i;

/** How often each rule would have fired. A rule that is off is measured as if it denied, to show what turning it on costs. */
export function measure(
  machine: Machine,
  records: RecordFiles,
  sampleLimit: number,
  onProgress?: OnProgress,
): Measurement {
  const levelFor = (rule: Objection['rule']): RuleLevel =>
    rule === 'budget-exhausted' ? 'deny' : levelOf(rule, { ...machine, windows: true });
  const rules = Object.fromEntries(
    MEASURED.map((rule) => [rule, levelFor(rule) === 'warn' ? 'warn' : 'deny'] as const),
  );
  const contextIn = replayContexts({ ...machine, config: { ...machine.config, rules } });

  const channels = CHANNELS.map((shell) => ({
    shell,
    seen: 0,
    flagged: 0,
    byRule: new Map([...MEASURED, 'budget-exhausted' as const].map((rule) => [rule, new HitCounter(sampleLimit)])),
    overall: new HitCounter(0),
    baseline: new HitCounter(sampleLimit),
  }));

  const contextOf = perFolder((cwd) => ({
    ...contextIn(cwd && readAgentCwd(machine.drives, cwd)),
    hostCwd: cwd,
  }));

  const coverage = readCalls(
    records,
    (recorded, { path: file }) => {
      // The hook's own corrections would otherwise hide the mistakes that they mended.
      const call = { ...recorded, text: recorded.typed ?? recorded.text };
      const [toolCall, context] = [toolCallOf(machine, call), contextOf(call)];
      const analysis = analyse(toolCall, context);
      const channel = channels.find(({ shell }) => shell === (analysis.shell ?? 'file-tool'));
      if (!channel) return;
      const text = cleanScript(call.text);
      // Refusals come first, so the first objection of a rule is its gravest.
      const objections = objectionsTo(analysis, 1);
      const gravest = objections.find(({ rule }) => levelFor(rule) !== 'off');
      const asHookSees = call.isShellHidden && call.shell ? { ...toolCall, isShellGuessed: true } : toolCall;
      const verdict = gravest && judge(asHookSees, { ...context, config: machine.config });
      const count = (counter: HitCounter | undefined, objection: Objection | undefined): void => {
        if (!objection) return;
        const { span, message } = objection;
        counter?.add(actionOn(objection, verdict), { text, offset: span.start, message, file, line: call.line });
      };

      channel.seen++;
      if (analysis.unread.length > 0) channel.flagged++;
      for (const name of new Set(objections.map(({ rule }) => rule))) {
        count(
          channel.byRule.get(name),
          objections.find(({ rule }) => rule === name),
        );
      }
      if (verdict) channel.overall.add(verdict.action, { text, offset: 0, message: null, file, line: call.line });
      const offset = text.search(PATH_SHAPE);
      if (offset >= 0) channel.baseline.add('refuse', { text, offset, message: null, file, line: call.line });
    },
    onProgress,
  );

  const shells = channels
    .filter(({ seen }) => seen > 0)
    .map(({ shell, seen, flagged, byRule, overall, baseline }) => {
      const rateOf = ({ hits, refusals, corrections, samples }: HitCounter): Rate => ({
        hits,
        refusals,
        corrections,
        rate: hits / seen,
        samples,
      });
      const rates = [...byRule].map(([rule, counter]) => ({ rule, level: levelFor(rule), ...rateOf(counter) }));
      return { shell, seen, flagged, rules: rates, overall: rateOf(overall), baseline: rateOf(baseline) };
    });
  return { shells, notMeasured: NEED_THE_DISK, coverage };
}

/** A rule that is off has no part in the verdict, and is counted by its own level. */
function actionOn({ rule, level }: Objection, verdict: Verdict | undefined): Action {
  const finding = verdict?.findings.find((one) => one.rule === rule);
  if (finding && verdict?.action === 'correct') return 'correct';
  return (finding?.level ?? level) === 'deny' ? 'refuse' : 'warn';
}
