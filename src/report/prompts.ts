// Questions for a person. They are asked on stderr, and must be given printable text.
import { MultiSelectPrompt, wrapTextWithPrefix } from '@clack/core';
import * as clack from '@clack/prompts';
import type { Style } from './terminal.ts';

/** Thrown for Ctrl-C or Escape at any question but the confirmation. */
export class Cancelled extends Error {}

/** The answer that takes the one before it back. */
export const BACK = Symbol('back');

export interface TickRow {
  label: string;
  ticked: boolean;
  disabled: boolean;
}

export interface MenuItem<Value> {
  value: Value;
  label: string;
  hint?: string;
}

const output = process.stderr;

/** What stands before a label in a list, where a console without Unicode draws the box as `[ ]`. */
const MARGIN = 10;

const BACK_KEY = 'b';

export function labelWidth(): number {
  return (output.columns || 80) - MARGIN;
}

export function begin(title: string): void {
  clack.intro(title, { output });
}

export function end(message: string): void {
  clack.outro(message, { output });
}

export function show(lines: readonly string[]): void {
  if (lines.length === 0) return;
  // Clack leaves wrapping to the terminal, which would break its margin.
  const wrapped = wrapTextWithPrefix(output, lines.join('\n'), '   ').split('\n');
  clack.log.message(
    wrapped.map((line) => line.slice(3)),
    { output },
  );
}

/** Anything but a yes, Ctrl-C included, is a no. */
export async function askToConfirm(message: string): Promise<boolean> {
  return (await clack.confirm({ message, initialValue: false, output })) === true;
}

export async function chooseOne<Value extends string>(
  message: string,
  answers: MenuItem<Value>[],
  canGoBack: boolean,
): Promise<Value | typeof BACK> {
  const options = [...answers, ...(canGoBack ? [{ value: '', label: 'Go back', hint: 'to the last answer' }] : [])];
  return (unlessCancelled(await clack.select<string>({ message, options, output })) as Value) || BACK;
}

/** Resolves to the positions of the ticked rows. Clack's own list would end by repeating every one of them. */
export async function tick(
  message: string,
  rows: TickRow[],
  style: Style,
  canGoBack: boolean,
): Promise<Set<number> | typeof BACK> {
  const keys = `Space: one, a: all or none, ${canGoBack ? `${BACK_KEY}: go back, ` : ''}Enter: go on.`;
  let wentBack = false;
  const options = rows.map(({ label, disabled }, value) => ({ value, label, disabled }));
  const bar = `${style.gray(clack.S_BAR)}  `;
  const prompt = new MultiSelectPrompt({
    options,
    initialValues: rows.flatMap(({ ticked }, index) => (ticked ? index : [])),
    output,
    render() {
      const ticked = new Set(this.value);
      const heading = wrapTextWithPrefix(output, message, bar, `${clack.symbol(this.state)}  `);
      const total = wentBack ? 'Go back' : `${ticked.size} of ${rows.length} ticked`;
      const isOpen = this.state !== 'submit' && this.state !== 'cancel';
      const footer = wrapTextWithPrefix(output, style.dim(isOpen ? `${total}. ${keys}` : total), bar);
      const list = clack.limitOptions({
        output,
        options,
        cursor: this.cursor,
        columnPadding: 3,
        rowPadding: `${heading}\n${footer}`.split('\n').length + 2,
        style({ value, label, disabled }, isActive) {
          if (disabled) return style.dim(`  ${' '.repeat(clack.S_CHECKBOX_INACTIVE.length)} ${label}`);
          const box = ticked.has(value) ? style.green(clack.S_CHECKBOX_SELECTED) : clack.S_CHECKBOX_INACTIVE;
          return isActive ? `${style.cyan('>')} ${box} ${style.bold(label)}` : `  ${box} ${label}`;
        },
      });
      return [bar.trimEnd(), heading, ...(isOpen ? list.map((line) => bar + line) : []), footer].join('\n');
    },
  });
  prompt.on('key', (key) => {
    wentBack = canGoBack && key === BACK_KEY;
    if (wentBack) prompt.state = 'submit';
  });
  const positions = unlessCancelled(await prompt.prompt());
  return wentBack ? BACK : new Set(positions);
}

/** Empty if nothing was typed. */
export async function askForText(message: string, initialValue: string): Promise<string> {
  return unlessCancelled(await clack.text({ message, initialValue, defaultValue: '', output })).trim();
}

function unlessCancelled<Value>(answer: Value | typeof clack.CANCEL_SYMBOL): Value {
  if (clack.isCancel(answer)) throw new Cancelled();
  return answer;
}
