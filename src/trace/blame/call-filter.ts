// Analysing a command costs far more than reading it, so most are ruled out by their text.
import { basename, win32 } from 'node:path';
import { escapeRegExp } from '../../guard/edits.ts';
import type { RecordedCall } from '../../agents/recorded-call.ts';
import { letterOf } from '../../paths/windows-path.ts';
import type { SubjectIndex } from './subject-index.ts';
import type { BlameSubject } from './subjects.ts';

const BARE_PATH = /(?<=\s)\/[\w./*-]+(?=[\s;&|)]|$)/g;
const MAY_STOP_CONVERSION = /msys|\b(?:cmd|pwsh|powershell)\b|<<|\bpwd\b/i;
const MAX_REMEMBERED = 10_000;

export interface CallFilter {
  /** Whether the text holds something that a subject's name could have come from. */
  mentions(text: string): boolean;
  mayMatter(call: RecordedCall): boolean;
}

export function createCallFilter(index: SubjectIndex): CallFilter {
  const marks = new Set(index.subjects.flatMap(marksOf));
  const mark = new RegExp([...marks].join('|') || '(?!)', 'i');
  const letters = [...new Set(index.likelyFolders.map(letterOf))];
  const remembered = new Map<string, boolean>();

  /** Bash converts a bare `/d/x`, so it matters only if it leads into litter, or if the litter holds that very path. */
  function matters(path: string): boolean {
    // Most paths need no normalising, which would cost more than the rest of this.
    const rest = /\/[./]/.test(path) ? win32.normalize(path) : path.replaceAll('/', '\\');
    const [, letter, below] = /^\\([a-z])(\\.*)/i.exec(rest) ?? [];
    if (letter && index.matchesOf(`${letter.toUpperCase()}:${below}`).length > 0) return true;
    return letters.some((drive) => index.matchesOf(`${drive}:${rest}`).some(({ exists }) => exists));
  }

  function unlessIrrelevant(path: string): string {
    const isKept = remembered.get(path) ?? matters(path);
    if (remembered.size < MAX_REMEMBERED) remembered.set(path, isKept);
    return isKept ? path : '';
  }

  return {
    mentions: (text) => mark.test(text),
    mayMatter({ shell, text }) {
      if (!mark.test(text)) return false;
      return shell !== 'bash' || MAY_STOP_CONVERSION.test(text) || mark.test(text.replace(BARE_PATH, unlessIrrelevant));
    },
  };
}

function marksOf({ finding, origin, isAtRoot }: BlameSubject): string[] {
  if (origin.by !== 'path') return [];
  if (origin.typedAs) return [origin.typedAs.source];
  // Only as far as the first space, which a command may quote or escape.
  const name = escapeRegExp(
    basename(finding.hostPath)
      .replace('\uf03a', ':')
      .replace(/(?<=\S) .*/s, ''),
  );
  return [isAtRoot ? String.raw`[/\\]${name}(?!\w)` : name];
}
