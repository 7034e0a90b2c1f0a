import type { ToolCall } from '../guard/context.ts';
import { localContext } from '../guard/local-context.ts';
import { type RuleFinding, judge } from '../guard/verdict.ts';
import type { CallSettings } from './call-settings.ts';
import type { Reply } from './protocol.ts';

const MAX_REASONS = 5;

/** A longer one would be cut short on its way to the model, and half a command is worse than none. */
const MAX_FIX_LENGTH = 5000;

/** The guard's full analysis of a call, worded for the model. */
export function judgeCall(call: ToolCall, settings: CallSettings): Reply {
  const { decision, findings } = judge(call, localContext(settings, settings.config, { windows: settings.windows }));
  if (decision === 'allow') return {};
  const details = [...reasonLines(findings), ...fixLines(findings, 'filePath' in call ? 'path' : 'command')];
  return decision === 'deny'
    ? { refusal: ['drive-litter refused this call.', ...details].join('\n') }
    : { context: ['drive-litter has a warning about this call.', ...details].join('\n') };
}

function reasonLines(findings: RuleFinding[]): string[] {
  const reasons = [...new Set(findings.map(({ rule, message }) => `- ${rule}: ${message}`))];
  const hidden = reasons.length - MAX_REASONS;
  return [
    ...reasons.slice(0, MAX_REASONS),
    ...(hidden > 0 ? ['- and more, which drive-litter guard check lists'] : []),
  ];
}

function fixLines(findings: RuleFinding[], noun: string): string[] {
  const fix = findings.find((finding) => finding.fix)?.fix;
  if (!fix) return [];
  if (fix.length > MAX_FIX_LENGTH)
    return ['The correction is too long to show here; drive-litter guard check prints it.'];
  return [`Corrected ${noun}:`, fix];
}
