import type { RuleLevel } from '../config/vocabulary.ts';
import { printable } from '../paths/printable.ts';
import {
  type Command,
  type Dialect,
  type Reading,
  type Shell,
  type Span,
  UNKNOWN,
  type Unread,
} from '../shell/model.ts';
import type { GuardContext } from './context.ts';
import type { Correction } from './edits.ts';
import type { GitCommand } from './git-command.ts';
import type { PathUse } from './paths/uses.ts';

/** One tool call, analysed once for all the rules. */
export interface Analysis extends Reading {
  context: GuardContext;
  /** The shell of the outermost text. Undefined for a file tool. */
  shell: Dialect | undefined;
  /** The agent does not say which shell it is, and nothing in the text shows it. */
  isShellGuessed?: boolean;
  /** See `ShellCall`. */
  startsIn?: string | undefined;
  paths: PathUse[];
  gitCommands: GitCommand[];
}

export interface Hit {
  span: Span;
  /** What would happen, and what to do instead. */
  message: string;
  /** Only a warning, even where the rule denies. */
  onlyWarns?: boolean;
  correction?: Correction | undefined;
  /** Set where the correction is sure to be what the author meant, so that the hook may apply it by itself. */
  respelling?: Respelling | undefined;
}

export interface Respelling {
  /** One of the rule's `respellings`. */
  kind: string;
  /** The command that is respelled. */
  of: Command;
}

export interface Rule {
  /** Litter rules apply on Windows; policy rules apply anywhere. */
  kind: 'litter' | 'policy';
  /** Unless the config sets another. */
  level: RuleLevel;
  summary: string;
  check(analysis: Analysis): Iterable<Hit>;
  /** The kinds of correction that the hook applies by itself. A test fails until each is run in its real shell. */
  respellings?: Partial<Record<Shell, readonly string[]>>;
  /** It stands between a call and the user's files, so no comment in the call waives it. */
  guardsData?: boolean;
  /** It says nothing without a disk to look at, so it cannot be measured on old commands. */
  needsDisk?: boolean;
  /** What text that could not be read might do that this rule objects to, as a clause. */
  riskInUnread?(part: Unread, analysis: Analysis): string | undefined;
}

const LONGEST_SHOWN = 200;

/** A piece of the user's command, fit for a message. */
export function shown(text: string): string {
  const clipped = text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
  return printable(clipped.replaceAll(UNKNOWN, '…'));
}
