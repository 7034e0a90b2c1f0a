import type { Reader, Script } from '../model.ts';
import { evaluate } from './evaluate.ts';
import { Session } from './session.ts';
import { parseScript } from './syntax/parse.ts';

export function readPowerShell(script: Script, reader: Reader): void {
  const session = new Session(script, reader, evaluate);
  for (const statement of parseScript(script, reader)) session.evaluate(statement);
}
