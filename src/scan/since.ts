import { UserError } from '../host/errors.ts';

const UNIT_MS: Partial<Record<string, number>> = {
  s: 1000,
  m: 60_000,
  min: 60_000,
  h: 3_600_000,
  d: 86_400_000,
  w: 604_800_000,
};

/** `90s`, `30min`, `30m`, `2h`, `7d` or `4w`, in milliseconds. Whoever types `6M` means months. */
function parseDuration(text: string): number | undefined {
  const [, amount, unit = ''] = /^(\d{1,9}(?:\.\d+)?) ?(min|[smhdw])$/i.exec(text.trim()) ?? [];
  const length = unit === 'M' ? undefined : UNIT_MS[unit.toLowerCase()];
  return length && Number(amount) * length;
}

/** The value of `--older-than`, in milliseconds. Months that are read as minutes would take everything. */
export function parseAge(text: string): number {
  const [, amount] = /^([\d.]+) ?m$/i.exec(text.trim()) ?? [];
  if (Number(amount) >= 0) {
    throw new UserError(
      `--older-than ${text.trim()} could mean minutes or months`,
      `Write ${amount}min for minutes, or ${Math.round(Number(amount) * 30)}d for months.`,
    );
  }
  const age = parseDuration(text);
  if (age === undefined)
    throw new UserError(`--older-than cannot read "${text}"`, 'Give an age such as 30min, 12h, 30d or 4w.');
  return age;
}

const DATE_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;

/** A duration before now, or an ISO date and time, which is local unless it names a zone. */
export function parseSince(text: string, now: number): number {
  const duration = parseDuration(text);
  if (duration !== undefined) return Math.max(now - duration, 0);

  const [, date, time = '00:00', zone = ''] = DATE_TIME.exec(text.trim()) ?? [];
  const sinceMs = Date.parse(`${date}T${time}${zone}`);
  // Date.parse takes 30 February for a day in March.
  if (!date || Number.isNaN(sinceMs) || !new Date(date).toISOString().startsWith(date)) {
    throw new UserError(
      `--since cannot read "${text}"`,
      'Give an age such as 30min, 2h or 7d, or a time such as 2026-03-01T14:30.',
    );
  }
  if (sinceMs > now) throw new UserError(`--since ${text} is in the future, so it would hide every finding`);
  return sinceMs;
}
