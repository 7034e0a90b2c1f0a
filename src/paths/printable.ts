// Controls, line and paragraph separators, and the marks that reorder or hide text.
const UNPRINTABLE = /[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g;

/** Text from disk or from a user, made safe for one terminal or hook line: ESC becomes `<U+001B>`. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (mark) => `<U+${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`);
}

export function isPrintable(text: string): boolean {
  return printable(text) === text;
}
