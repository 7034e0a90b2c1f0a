/** FNV-1a, in 32 bits. Loading node:crypto would slow every hook call, and nothing here needs its strength. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}
