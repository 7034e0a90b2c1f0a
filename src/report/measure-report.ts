import { counted, formatCount } from '../collections/wording.ts';
import type { Channel, ChannelRates, Measurement, Rate } from '../trace/measure/measure.ts';
import type { Shell } from '../shell/model.ts';
import { printable } from '../paths/printable.ts';
import { coverageLines, excerpt, excerptLine, OUTLINE_NOTE, quote } from './record-text.ts';
import { formatTable } from './format.ts';
import type { Style } from './terminal.ts';

const CHANNEL_NAMES: Record<Channel, string> = { bash: 'Bash', powershell: 'PowerShell', 'file-tool': 'File tools' };
const BASELINE = 'baseline: anything like /d/';

export function measureLines({ shells, notMeasured, coverage }: Measurement, isFull: boolean, style: Style): string[] {
  const samples = shells.flatMap((channel) => sampleLines(channel, isFull, style));
  const notes = [
    ...(isFull || samples.length === 0 ? [] : [OUTLINE_NOTE]),
    'A rule that is off is counted as if it were on.',
    `Not measured, since they depend on what the disk held: ${notMeasured.join(', ')}.`,
  ];
  return [
    ...shells.flatMap((channel) => [...tableLines(channel, style), '']),
    ...samples,
    ...(shells.length > 0
      ? notes.map((note) => style.dim(note))
      : ['No commands were found, so nothing was measured.']),
    ...coverageLines(coverage, style),
  ];
}

function tableLines({ shell, seen, flagged, rules, overall, baseline }: ChannelRates, style: Style): string[] {
  const row = (name: string, level: string, { hits, corrections, refusals, rate }: Rate): string[] => [
    name,
    level,
    ...[hits, corrections, refusals].map((count) => formatCount(count).padStart(9)),
    formatRate(rate).padStart(9),
  ];
  // Few rules can fire on a file tool, and the budget is not a rule.
  const listed = rules.filter(({ rule, hits }) => hits > 0 || (shell !== 'file-tool' && rule !== 'budget-exhausted'));
  const table = formatTable([
    ['Rule', 'Level', ...['Hits', 'Corrected', 'Refused', 'Rate'].map((heading) => heading.padStart(9))],
    ...listed.map((rate) => row(rate.rule, rate.level, rate)),
    row('any rule that is on', '', overall),
    row(BASELINE, '', baseline),
  ]);
  const total = counted(seen, shell === 'file-tool' ? 'call' : 'command');
  const unread = flagged > 0 ? `, ${formatCount(flagged)} with a part that could not be read` : '';
  return [`${style.bold(CHANNEL_NAMES[shell])}: ${total}${unread}`, ...table.map((line) => `  ${line}`)];
}

function formatRate(rate: number): string {
  return rate > 0 && rate < 0.0001 ? '<0.01%' : `${(rate * 100).toFixed(2)}%`;
}

function sampleLines({ shell, rules, baseline }: ChannelRates, isFull: boolean, style: Style): string[] {
  return [...rules, { rule: BASELINE, ...baseline }]
    .filter(({ samples }) => samples.length > 0)
    .flatMap(({ rule, samples }) => [
      style.bold(`Samples of ${rule} (${CHANNEL_NAMES[shell]})`),
      ...samples.flatMap((sample) => [
        `  ${excerptLine(quote(shellOf(shell), sample, isFull))}`,
        style.dim(printable(`    ${sample.file}:${sample.line}`)),
      ]),
      '',
    ]);
}

export function measureDocument({ shells, notMeasured, coverage }: Measurement, isFull: boolean): object {
  return {
    shells: shells.map(({ shell, seen, flagged, rules, overall, baseline }) => ({
      shell,
      seen,
      flagged,
      rules: rules.map((rate) => ({ rule: rate.rule, level: rate.level, ...rateDocument(rate, shell, isFull) })),
      overall: { hits: overall.hits, refusals: overall.refusals, corrections: overall.corrections, rate: overall.rate },
      baseline: rateDocument(baseline, shell, isFull),
    })),
    notMeasured,
    coverage,
  };
}

function rateDocument({ hits, refusals, corrections, rate, samples }: Rate, channel: Channel, isFull: boolean): object {
  const shown = samples.map(({ message, file, line, ...sample }) => {
    // A message quotes parts of the command.
    return { command: excerpt(quote(shellOf(channel), sample, isFull)), message: isFull ? message : null, file, line };
  });
  return { hits, refusals, corrections, rate, samples: shown };
}

function shellOf(channel: Channel): Shell | undefined {
  return channel === 'file-tool' ? undefined : channel;
}
