import type { Reader, Script } from '../model.ts';

export function readBash(script: Script, reader: Reader): void {
  reader.flag('special-construct', script.locate(0, script.text.length));
}
