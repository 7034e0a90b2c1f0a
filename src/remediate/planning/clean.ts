import type { Volume } from '../../host/drive-details.ts';
import type { Scanner, Scope } from '../../scan/scan.ts';
import type { Plan } from '../plan.ts';
import { runHostOf } from '../run-host.ts';
import { plan } from './plan-choices.ts';

export function planClean(
  scanner: Scanner,
  scope: Scope,
  paths: readonly string[],
  volumes: () => Promise<Volume[]>,
): Promise<Omit<Plan, 'command'>> {
  return plan(runHostOf(scanner), scope, [{ action: 'clean', paths }], volumes);
}
