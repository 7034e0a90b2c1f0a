import type { Reader, Script } from '../model.ts';
import { evaluate } from './evaluate.ts';
import { Session } from './session.ts';

export function readPowerShell(script: Script, reader: Reader): void {
  new Session(script, reader, evaluate).runScript(script);
}
