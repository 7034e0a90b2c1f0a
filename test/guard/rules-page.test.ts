import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CATALOGUE } from '../../src/guard/catalogue.ts';
import { verdictOn } from '../support/guard.ts';

const page = readFileSync(new URL('../../docs/reference/rules.md', import.meta.url), 'utf8');
const disk = {
  worktreeIn: (tree) => tree.replace(/(?:\\wt)?$/, '\\wt'),
  checkoutAround: (path) => /^C:\\repo(?=\\)/.exec(path)?.[0],
};

test.each(Object.entries(CATALOGUE))(
  '%s is described, with its default and an example that is true',
  (rule, { level }) => {
    const row = new RegExp(`^\\| \`${rule}\` +\\| (\\w+) +\\| \`(.+?)\` +\\| (?:\`(.+)\`|None) +\\|$`, 'm');
    const [, shownLevel, command, fix = null] = row.exec(page);
    const config = level === 'off' ? { rules: { [rule]: 'deny' } } : {};
    expect(shownLevel).toBe(level);
    expect(verdictOn(command, { config, disk }).findings).toContainEqual(expect.objectContaining({ rule, fix }));
    expect(page).toContain(`**\`${rule}\`**`);
  },
);
