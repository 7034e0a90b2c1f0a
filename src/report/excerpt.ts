import { printable } from '../paths/printable.ts';

const LINE_LENGTH = 160;
export const JSON_TEXT_LENGTH = 4000;

/** At most `length` characters of a command, chosen so that the part at `offset` is among them. */
export function excerpt(text: string, offset: number, length: number): string {
  const start = Math.max(0, Math.min(offset - Math.floor(length * 0.6), text.length - length));
  const end = start + length;
  return `${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`;
}

export function excerptLine(text: string, offset: number): string {
  return printable(
    excerpt(text, offset, LINE_LENGTH)
      .replace(/\s*\n\s*/g, ' ↵ ')
      .replaceAll('\t', ' '),
  );
}
