import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export interface OracleWord {
  start: number;
  text: string;
  /** Null unless it is a constant string. */
  value: string | null;
}

export interface OracleReading {
  source: string;
  /** PowerShell runs nothing of a text that is not. */
  isValid: boolean;
  /** The first word of each is its name. */
  commands: { words: OracleWord[] }[];
}

const PARSER = fileURLToPath(new URL('parse.ps1', import.meta.url));

/** What PowerShell's own parser makes of each text. */
export function parseWithPowerShell(pwsh: string, texts: readonly string[]): OracleReading[] {
  const home = mkdtempSync(join(tmpdir(), 'drive-litter-oracle-'));
  try {
    const [input, output] = [join(home, 'texts.json'), join(home, 'readings.json')];
    writeFileSync(input, JSON.stringify(texts));
    const env = { HOME: home, TMPDIR: home, POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
    execFileSync(pwsh, ['-NoProfile', '-NonInteractive', '-File', PARSER, input, output], { env, stdio: 'inherit' });
    const readings = JSON.parse(readFileSync(output, 'utf8')) as Omit<OracleReading, 'source'>[];
    if (readings.length !== texts.length)
      throw new Error(`PowerShell parsed ${readings.length} of ${texts.length} texts`);
    return readings.map((reading, index) => ({ ...reading, source: texts[index] ?? '' }));
  } finally {
    rmSync(home, { recursive: true });
  }
}
