import type { Subcommand } from '../command.ts';
import { blameCommand } from './blame.ts';
import { cleanCommand } from './clean.ts';
import { demoCommand } from './demo.ts';
import { doctorCommand } from './doctor.ts';
import { drivesCommand } from './drives.ts';
import { guardCommand } from './guard.ts';
import { historyCommand } from './history.ts';
import { hookCommand } from './hook.ts';
import { ignoreCommand } from './ignore.ts';
import { installCommand, uninstallCommand } from './install.ts';
import { pathCommand } from './path.ts';
import { purgeCommand } from './purge.ts';
import { rescueCommand } from './rescue.ts';
import { scanCommand } from './scan.ts';
import { triageCommand } from './triage.ts';
import { undoCommand } from './undo.ts';
import { watchCommand } from './watch.ts';
import { worktreesCommand } from './worktrees.ts';

/** help.ts sorts them into groups. */
export const COMMANDS: Subcommand[] = [
  scanCommand,
  triageCommand,
  cleanCommand,
  rescueCommand,
  undoCommand,
  historyCommand,
  purgeCommand,
  worktreesCommand,
  ignoreCommand,
  blameCommand,
  installCommand,
  doctorCommand,
  uninstallCommand,
  watchCommand,
  guardCommand,
  drivesCommand,
  pathCommand,
  demoCommand,
  hookCommand,
];
