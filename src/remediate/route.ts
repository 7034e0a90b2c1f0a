import { obstacleOnRoute } from '../scan/destination.ts';
import { shown } from './safe-files.ts';
import type { RunHost } from './run-host.ts';

/** Why a path cannot be reached through real folders. A drive's root or a project may itself be behind a link. */
export function blockedRoute(host: Pick<RunHost, 'machine'>, hostPath: string, project?: string): string | undefined {
  const blocked = obstacleOnRoute(host.machine, hostPath, project);
  return blocked && `${shown(host, blocked)} is a link or a file`;
}
