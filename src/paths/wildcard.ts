/** Whether one name fits a pattern in which `*` stands for any text. Both must be in the same letter case. */
export function matchesWildcard(pattern: string, name: string): boolean {
  if (!pattern.includes('*')) return pattern === name;
  // Not a regular expression: a project's config is untrusted, and many stars would make one backtrack.
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop() ?? '';
  if (!name.startsWith(first)) return false;
  let position = first.length;
  for (const piece of pieces) {
    const found = name.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return name.length - position >= last.length && name.endsWith(last);
}
