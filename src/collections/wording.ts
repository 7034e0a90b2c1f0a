// Counts and lists in words. They lie below report/, since reasons and refusals are worded where they are found.

/** `1,290`. By hand, since `toLocaleString` loads locale data, which would slow a hook. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `1 file`, `1,290 files`. */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

/** `and 1,290 more`. */
export function andMore(count: number): string {
  return `and ${formatCount(count)} more`;
}

/** `a, b, c and 23 more`. `total` is for names that are only the first of a longer list. */
export function firstNames(names: readonly string[], most: number, total = names.length): string {
  const shown = names.slice(0, most);
  return shown.join(', ') + (total > shown.length ? ` ${andMore(total - shown.length)}` : '');
}
