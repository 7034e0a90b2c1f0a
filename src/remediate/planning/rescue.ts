import type { Scanner, Scope } from '../../scan/scan.ts';
import type { Plan } from '../plan.ts';
import type { RunHost } from '../run-host.ts';
import { plan } from './plan-choices.ts';

export function planRescue(
  host: RunHost,
  scanner: Scanner,
  scope: Scope,
  paths: readonly string[],
): Promise<Omit<Plan, 'command'>> {
  return plan({ ...host, ...scanner }, scope, [{ action: 'rescue', paths }]);
}
