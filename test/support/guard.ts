import { expect, test } from 'vitest';
import { blankDisk } from '../../src/guard/context.ts';
import { judge } from '../../src/guard/verdict.ts';
import { DEFAULT_CONFIG } from '../../src/config/load.ts';
import { RULE_NAMES } from '../../src/guard/catalogue.ts';

export const EVERY_RULE = Object.fromEntries(RULE_NAMES.map((rule) => [rule, 'deny']));

/** A Windows machine with C: and D:, at work in C:\repo. */
export function guardContext({ config = {}, disk = {}, ...rest } = {}) {
  const base = { cwd: 'C:\\repo', env: {}, windows: true, ...rest };
  return { ...base, config: { ...DEFAULT_CONFIG, ...config }, disk: { ...blankDisk(), ...disk } };
}

/** `PS> ` starts a PowerShell command and `Write ` a file tool's path. Anything else is Bash. */
export function callOf(text: string) {
  if (text.startsWith('Write ')) return { filePath: text.slice(6) };
  return text.startsWith('PS> ') ? { shell: 'powershell', command: text.slice(4) } : { shell: 'bash', command: text };
}

export function verdictOn(text: string, setting = {}) {
  return judge(callOf(text), guardContext(setting));
}

/** Tables of tests for one rule. A case that fires must come with a fix that is allowed, unless it says null. */
export function casesFor(rule: string, setting = {}) {
  const findingsOn = (text) => verdictOn(text, setting).findings.filter((finding) => finding.rule === rule);
  const fires = (level) => (cases) =>
    test.each(cases.map((entry) => [entry].flat()))(`${level}: %s`, (text, ...expectedFix) => {
      const [finding] = findingsOn(text);
      expect(finding?.level).toBe(level);
      if (expectedFix.length > 0) expect(finding.fix).toBe(expectedFix[0]);
      if (expectedFix[0] === null) return;
      expect(finding.fix).toEqual(expect.any(String));
      const prompt = /^(?:PS> |Write )?/.exec(text)[0];
      const { findings, flags } = verdictOn(prompt + finding.fix, setting);
      expect(findings).toEqual([]);
      expect(verdictOn(text, setting).flags).toEqual(expect.arrayContaining(flags));
    });
  return {
    denies: fires('deny'),
    warns: fires('warn'),
    allows: (cases) => test.each(cases)('allow: %s', (text) => expect(findingsOn(text)).toEqual([])),
  };
}

/** For a rule that is off by default. */
export function casesForEnabled(rule: string, { config = {}, ...setting } = {}) {
  return casesFor(rule, { ...setting, config: { ...config, rules: { [rule]: 'deny' } } });
}
