// Analysing a command costs far more than reading it, so most are ruled out by their text.
import { win32 } from 'node:path';
import { escapeRegExp } from '../../guard/edits.ts';
import type { RecordedCall } from '../../agents/recorded-call.ts';
import { readDrivePath } from '../../paths/spellings.ts';
import { letterOf, normalizeOnDrive } from '../../paths/windows-path.ts';
import type { Candidate } from '../../scan/finding.ts';
import type { Docket } from './docket.ts';

const BARE_PATH = /(?<=\s)\/[\w./*-]+(?=[\s;&|)]|$)/g;
const MAY_STOP_CONVERSION = /msys|\b(?:cmd|pwsh|powershell)\b|<<|\bpwd\b/i;
const MAX_REMEMBERED = 10_000;

export interface Sieve {
  /** Whether the text holds something that a subject's name could have come from. */
  mentions(text: string): boolean;
  mayBear(call: RecordedCall): boolean;
}

export function createSieve(docket: Docket): Sieve {
  const marks = new Set(docket.dossiers.map(({ subject }) => markOf(subject.finding)));
  const mark = new RegExp([...marks].join('|'), 'i');
  const letters = [...new Set(docket.likelyFolders.map(letterOf))];
  const remembered = new Map<string, boolean>();

  /** Bash converts a bare `/d/x`, so it matters only if it leads into litter, or if the litter holds that very path. */
  function matters(path: string): boolean {
    const converted = readDrivePath(path)?.path;
    if (converted && docket.bearingsOf(converted).length > 0) return true;
    return letters.some((letter) => docket.bearingsOf(normalizeOnDrive(letter, path)).some(({ exists }) => exists));
  }

  function unlessIrrelevant(path: string): string {
    const isKept = remembered.get(path) ?? matters(path);
    if (remembered.size < MAX_REMEMBERED) remembered.set(path, isKept);
    return isKept ? path : '';
  }

  return {
    mentions: (text) => mark.test(text),
    mayBear({ tool, text }) {
      if (!mark.test(text)) return false;
      return tool !== 'Bash' || MAY_STOP_CONVERSION.test(text) || mark.test(text.replace(BARE_PATH, unlessIrrelevant));
    },
  };
}

function markOf({ path, kind }: Candidate): string {
  const name = win32.basename(path);
  if (kind === 'flattened-path') return String.raw`\b[a-z]:[/\\]`;
  if (kind === 'path-list') return ':[/.]';
  if (kind === 'reserved-name' || kind === 'unexpanded-variable') return escapeRegExp(name.replace('\uf03a', ':'));
  // Only as far as the first space, which a command may quote or escape.
  return String.raw`[/\\]${escapeRegExp(name.replace(/ .*/s, ''))}(?!\w)`;
}
