import type { Command } from '../command.ts';
import { blameCommand } from './blame.ts';
import { demoCommand } from './demo.ts';
import { doctorCommand } from './doctor.ts';
import { drivesCommand } from './drives.ts';
import { guardCommand } from './guard.ts';
import { hookCommand } from './hook.ts';
import { installCommand, uninstallCommand } from './install.ts';
import { pathCommand } from './path.ts';
import { scanCommand } from './scan.ts';
import { watchCommand } from './watch.ts';

/** In the order that `--help` lists them. */
export const COMMANDS: Command[] = [
  scanCommand,
  drivesCommand,
  demoCommand,
  blameCommand,
  watchCommand,
  guardCommand,
  installCommand,
  uninstallCommand,
  doctorCommand,
  hookCommand,
  pathCommand,
];
