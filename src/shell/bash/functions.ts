import type { Function as FunctionNode } from 'unbash';
import type { BashValue } from './scope.ts';
import type { BashSession, ShellFunction } from './session.ts';

/** Past this many calls, one is followed only if it differs from the rest, or a long script would reach the budget. */
const CALLS_ALWAYS_FOLLOWED = 4;

export function defineFunction({ name, body }: FunctionNode, session: BashSession): void {
  const replaced = session.functions.get(name.value);
  if (replaced) readIfUncalled(replaced);
  session.functions.set(name.value, { body, session, isRunning: false, calls: 0, followed: new Set() });
}

export function callFunction(
  callee: ShellFunction,
  args: BashValue[] | undefined,
  { scope, reader, repeats }: BashSession,
): void {
  const { body, session, followed } = callee;
  const signature = JSON.stringify([args?.map(({ value }) => value), [...scope.env.keys()]]);
  if (++callee.calls > CALLS_ALWAYS_FOLLOWED && followed.has(signature)) return;
  followed.add(signature);
  reader.spend(body.end - body.pos);
  callee.isRunning = true;
  scope.inCall(args, () => session.walk(body, { ...session, repeats }));
  callee.isRunning = false;
}

/** A function that the text never calls may be called by a script that sources it, or by a trap. */
export function readIfUncalled(callee: ShellFunction): void {
  const { calls, session } = callee;
  if (calls === 0) session.scope.inSubshell(() => callFunction(callee, undefined, session));
}
