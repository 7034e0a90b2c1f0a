/** Whether one name fits a pattern in which `*` stands for any text. Both must be in the same letter case. */
export function matchesWildcard(pattern: string, name: string): boolean {
  const star = pattern.indexOf('*');
  if (star < 0) return pattern === name;
  // Most names fail here, before anything is allocated.
  for (let at = star - 1; at >= 0; at--) if (pattern.charCodeAt(at) !== name.charCodeAt(at)) return false;
  for (let back = 1; pattern.at(-back) !== '*'; back++) if (pattern.at(-back) !== name.at(-back)) return false;
  // Not a regular expression: a project's config is untrusted, and many stars would make one backtrack.
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop() ?? '';
  let position = first.length;
  for (const piece of pieces) {
    const found = name.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return name.length - position >= last.length;
}
