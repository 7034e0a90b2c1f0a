import { describe, expect, test } from 'vitest';
import { ALLOW_TOKENS } from '../../src/config/vocabulary.ts';
import { verdictOn } from '../support/guard.ts';

const CONSTRUCTS = {
  'dynamic-invocation': '& $tool',
  launcher: 'Start-Process $tool',
  'special-construct': 'git --% status',
  'herestring-subexpr': '$a = @"\n$(git ]\n"@',
  'herestring-unbalanced': "$b = @'\ngit",
};

const policy = (rule, allow = []) => ({ config: { rules: { [rule]: 'deny' }, allow } });
const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);

describe('flags and tokens', () => {
  test.each(Object.entries(CONSTRUCTS))(
    '%s is refused by a policy rule, and waived by its token alone',
    (flag, text) => {
      const token = `ps-unparsable-${flag}`;
      const decisionWith = (allow) => verdictOn(`PS> ${text}`, policy('dangerous-git', allow)).decision;
      expect(verdictOn(`PS> ${text}`)).toEqual({ decision: 'allow', action: 'allow', findings: [], flags: [flag] });
      expect(decisionWith([])).toBe('deny');
      expect(decisionWith([token])).toBe('allow');
      expect(decisionWith(ALLOW_TOKENS.filter((other) => other !== token))).toBe('deny');
    },
  );

  test('all five tokens do not hide a command that can be read', () => {
    const unreadable = Object.values(CONSTRUCTS);
    const setting = policy('dangerous-git', ALLOW_TOKENS);
    expect(verdictOn(`PS> ${unreadable.join('\n')}`, setting).decision).toBe('allow');
    for (let place = 0; place < unreadable.length; place++) {
      const verdict = verdictOn(`PS> ${unreadable.toSpliced(place, 0, 'git reset --hard').join('\n')}`, setting);
      expect(verdict.flags.toSorted()).toEqual(Object.keys(CONSTRUCTS).toSorted());
      expect(verdict.findings).toMatchObject([{ level: 'deny', message: expect.stringContaining('reset --hard') }]);
    }
  });

  test.each(['commit-convention', 'noncanonical-commit'])('%s refuses a # before a here-string', (rule) => {
    for (const before of ['', ...Object.values(CONSTRUCTS).slice(0, -1)]) {
      const verdict = verdictOn(`PS> ${before}\nls # @'\nls\n# '@`, policy(rule, ALLOW_TOKENS));
      expect(verdict.flags).toContain('herestring-comment-char');
      expect(rulesOf(verdict)).toEqual([rule]);
    }
  });

  test('a policy rule lets through what cannot reach git', () => {
    const verdict = verdictOn('PS> icacls --% . /grant a:F', policy('dangerous-git'));
    expect(verdict).toMatchObject({ decision: 'allow', flags: ['special-construct'] });
  });

  test('a litter rule refuses an unread part that names a suppressor', () => {
    const text = 'PS> Invoke-Expression "$set MSYS_NO_PATHCONV"';
    expect(rulesOf(verdictOn(text))).toEqual(['exported-suppressor']);
    expect(verdictOn(text, { config: { allow: ['ps-unparsable-dynamic-invocation'] } }).decision).toBe('allow');
  });

  test.each([
    ['eval "$x"', 'dynamic-invocation'],
    ['bash -c "$x"', 'launcher'],
    ['echo "open', 'special-construct'],
    ['echo $(if)', 'special-construct'],
  ])('Bash sets flags too: %s', (text, flag) => {
    expect(verdictOn(text).flags).toContain(flag);
  });
});

test('a long command is judged to its end, with its variables and a bounded list of findings', () => {
  const filler = 'ls 2>nul\n'.repeat(5000);
  const { findings } = verdictOn(`p=/d/x\n${filler}MSYS_NO_PATHCONV=1 git init $p\n${filler}`);
  expect(rulesOf({ findings })).toEqual(['unconverted-path', ...Array(10).fill('nul-redirect')]);
});

describe('the budget', () => {
  const nest = (open, close, depth) => `${open.repeat(depth)}ls${close.repeat(depth)}`;
  const MEBIBYTE = 1024 * 1024;
  const doubling = Array.from({ length: 8 }, () => `a=${'$a'.repeat(30)}`).join(';');

  test.each([
    ['length', '#'.repeat(MEBIBYTE + 1)],
    ['length in bytes', `#${'é'.repeat(MEBIBYTE / 2)}`],
    ['subshells', nest('( ', ' )', 65)],
    ['substitutions', nest('echo $(', ')', 65)],
    ['far more substitutions', nest('echo $(', ')', 5000)],
    ['conditions', nest('if a; then ', '; fi', 65)],
    ['launchers', nest('env ', '', 65)],
    ['eval', nest('eval ', '', 65)],
    ['expansion', `a=xxxx;${doubling}`],
    ['script blocks', `PS> ${nest('& { ', ' }', 65)}`],
  ])('refuses by name, whatever is allowed: %s', (_, text) => {
    const verdict = verdictOn(text, { config: { allow: ALLOW_TOKENS } });
    expect(verdict.findings).toMatchObject([{ rule: 'budget-exhausted', level: 'deny', fix: null }]);
  });

  test.each([
    ['length', '#'.repeat(MEBIBYTE)],
    ['subshells', nest('( ', ' )', 64)],
    ['a long sum', `echo $((${'1+'.repeat(50_000)}1))`],
    ['appends', 's="$s line"\n'.repeat(10_000)],
    ['recursion', 'f() { f; f; }; f'],
    ['calls', `${Array.from({ length: 30 }, (_, n) => `f${n}() { f${n + 1}; f${n + 1}; }`).join('\n')}\nf0`],
    ['loops', nest('for i in 1 2 3 4 5; do ', '; done', 30)],
  ])('is not reached by: %s', (_, text) => {
    expect(verdictOn(text).decision).toBe('allow');
  });
});
