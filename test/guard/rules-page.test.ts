import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CATALOGUE } from '../../src/guard/catalogue.ts';
import { verdictOn } from '../support/guard.ts';

const page = readFileSync(new URL('../../docs/reference/rules.md', import.meta.url), 'utf8');
const disk = {
  worktreeIn: (tree) => tree.replace(/(?:\\wt)?$/, '\\wt'),
  checkoutAround: (path) => /^C:\\repo(?=\\)/.exec(path)?.[0],
};

test.each(Object.entries(CATALOGUE))('the examples of %s are true', (rule, { level }) => {
  const section = page.split(/^#+ /m).find((text) => text.startsWith(`${rule}\n`));
  const examples = [...section.matchAll(/^\| (Bash|PowerShell) +\| `(.+?)` +\| (?:`(.+)`|None.*) +\|$/gm)];
  const config = level === 'off' ? { rules: { [rule]: 'deny' } } : {};
  expect(examples.length).toBeGreaterThan(0);
  for (const [, shell, command, fix = null] of examples) {
    const { findings } = verdictOn(shell === 'Bash' ? command : `PS> ${command}`, { config, disk });
    expect(findings).toContainEqual(expect.objectContaining({ rule, fix }));
  }
});
