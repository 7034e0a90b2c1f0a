import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { RULE_NAMES } from '../../src/guard/catalogue.ts';
import { sandbox } from '../support/sandbox.ts';

const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

describe('guard check', () => {
  test('exits 1 on a refusal, and says where the path would land', () => {
    const box = sandbox();
    const result = box.run(['guard', 'check', '--json', '--shell', 'powershell', '--', 'git', 'init', '/d/x'], {
      cwd: box.at('C:/'),
    });
    expect(result.status).toBe(1);
    expect(result.json()).toEqual({
      schemaVersion: 1,
      command: 'git init /d/x',
      decision: 'deny',
      action: 'refuse',
      findings: [
        { rule: 'unconverted-path', level: 'deny', message: expect.stringContaining('C:\\d\\x'), fix: 'git init D:/x' },
      ],
      flags: [],
    });
  });

  test('reads standard input, and takes levels from the config', () => {
    const box = sandbox();
    box.config({ rules: { 'nul-redirect': 'warn' } });
    const { status, stdout } = box.run(['guard', 'check', '-'], { input: utf16('ls >nul\r\n') });
    expect(status).toBe(0);
    expect(stdout).toMatch(/^Judged: ls >nul\n\nwarn {2}nul-redirect\n[^]*\nls >\/dev\/null\n/);
  });

  test('lets no control character reach the terminal', () => {
    const { stdout } = sandbox().run(['guard', 'check', '--', 'mkdir "/c/tmp/\x1b[2J"']);
    expect(stdout).toContain('<U+001B>');
    expect(stdout).not.toContain('\x1b');
  });

  test('keeps a word that holds spaces whole', () => {
    expect(sandbox().run(['guard', 'check', '--', 'git', 'commit', '-m', 'a >nul']).status).toBe(0);
    expect(sandbox().run(['guard', 'check', '--', 'echo', 'a b', '>nul']).stdout).toContain("echo 'a b' >/dev/null");
  });

  test.each([[[]], [['--', 'echo', 'a\nb']], [['--shell', 'fish', '--', 'ls']], [['--force', 'git', 'push']]])(
    'exits 2 for %j',
    (args) => {
      expect(sandbox().run(['guard', 'check', ...args])).toMatchObject({ status: 2, stdout: '' });
    },
  );
});

test('guard rules lists every rule with its level and default', () => {
  const box = sandbox();
  box.config({ rules: { 'no-verify': 'deny' } });
  const { rules } = box.run(['guard', 'rules', '--json']).json();
  expect(rules.map(({ name }) => name)).toEqual(RULE_NAMES);
  expect(rules).toContainEqual(expect.objectContaining({ name: 'no-verify', level: 'deny', defaultLevel: 'off' }));
});

describe('guard lint', () => {
  const SCRIPT = 'if true; then\n  ls \\\n    2>nul\nfi\n';
  const lint = (box, ...args) => box.run(['guard', 'lint', ...args], { cwd: box.at('D:/') });
  const places = (result) => result.json().findings.map(({ file, line, column }) => `${file}:${line}:${column}`);

  test('checks the tracked scripts, known by name or first line', () => {
    const box = sandbox();
    for (const name of ['a.sh', 'deleted.sh', 'notes.md', 'LICENSE']) box.write(`D:/${name}`, SCRIPT);
    box.write('D:/bin/tool', `#!/usr/bin/env bash\n${SCRIPT}`);
    box.write('D:/é b.PS1', 'mkdir /d/x');
    box.git('D:/', 'init');
    box.git('D:/', 'add', '.');
    box.write('D:/untracked.sh', SCRIPT);
    rmSync(box.at('D:/deleted.sh'));
    const result = lint(box, '--json');
    expect(result.status).toBe(1);
    expect(places(result)).toEqual(['a.sh:3:7', 'bin/tool:4:7', 'é b.PS1:1:7']);
  });

  test('finds the same place in a script however it was saved', () => {
    const box = sandbox();
    const crlf = SCRIPT.replaceAll('\n', '\r\n');
    const saved = { a: crlf, b: `\ufeff${SCRIPT}`, c: utf16(crlf), d: utf16(SCRIPT.replaceAll('\n', '\r')).swap16() };
    for (const [name, content] of Object.entries(saved)) box.write(`D:/s/${name}.sh`, content);
    expect(places(lint(box, '--json', 's'))).toEqual(['s/a.sh:3:7', 's/b.sh:3:7', 's/c.sh:3:7', 's/d.sh:3:7']);
  });

  test('points into a here-document', () => {
    const box = sandbox();
    box.write('D:/a.sh', "python <<'EOF'\nimport os\nos.mkdir('/d/x')\nEOF\n");
    expect(places(lint(box, '--json', 'a.sh'))).toEqual(['a.sh:3:11']);
  });

  test('prints file:line:column with the corrected line, or SARIF', () => {
    const box = sandbox();
    box.write('D:/a b.sh', SCRIPT);
    expect(lint(box, 'a b.sh').stdout).toMatch(/^a b\.sh:3:7: deny {2}nul-redirect\n.*\n {2}fix: 2>\/dev\/null\n/);
    const { version, runs } = lint(box, '--sarif', 'D:\\a b.sh').json();
    const physicalLocation = { artifactLocation: { uri: 'a%20b.sh' }, region: { startLine: 3, startColumn: 7 } };
    expect(version).toBe('2.1.0');
    expect(runs[0].results).toMatchObject([
      { ruleId: 'nul-redirect', level: 'error', locations: [{ physicalLocation }] },
    ]);
  });

  test("SARIF has paths from the repository's root, and describes every rule as GitHub requires", () => {
    const box = sandbox();
    box.write('D:/app/scripts/a.sh', SCRIPT);
    box.git('D:/app', 'init');
    const [{ results, tool }] = box
      .run(['guard', 'lint', '--sarif', '.'], { cwd: box.at('D:/app/scripts') })
      .json().runs;
    expect(results[0].locations[0].physicalLocation.artifactLocation).toEqual({ uri: 'scripts/a.sh' });
    const described = { text: expect.stringMatching(/\w/) };
    for (const rule of tool.driver.rules) expect(rule).toMatchObject({ fullDescription: described, help: described });
  });

  test("--all finds npm's scripts and Husky's hooks, and goes on past a broken package.json", () => {
    const box = sandbox();
    box.write('D:/package.json', '{ "scripts": { "a": "mkdir -p out" } }');
    box.write('D:/template/package.json', '{ {{name}} }');
    for (const name of ['pre-commit', '_/pre-push']) box.write(`D:/.husky/${name}`, 'ls 2>nul');
    expect(places(lint(box, '--json', '.'))).toEqual([]);
    const result = lint(box, '--json', '--all', '.');
    expect(places(result)).toEqual(['.husky/pre-commit:1:6', 'package.json:1:28']);
    expect(result.json().unread).toMatchObject([{ file: 'template/package.json' }]);
    expect(lint(box, 'template/package.json')).toMatchObject({ status: 2, stderr: expect.stringContaining('line 1') });
  });

  test('a comment suppresses the rules it names, for one command', () => {
    const box = sandbox();
    const lines = [
      'ls >nul # drive-litter-ignore',
      '# drive-litter-ignore nul-redirect, drive-root-tmp -- on purpose',
      'ls \\',
      '  >nul',
      'ls >nul # drive-litter-ignore drive-root-tmp',
      'ls >nul',
    ];
    box.write('D:/a.sh', lines.join('\n'));
    const result = lint(box, '--json', 'a.sh');
    expect(places(result)).toEqual(['a.sh:5:5', 'a.sh:6:5']);
    expect(result.json().suppressed).toBe(2);
  });

  test('a block comment suppresses too, and a string does not', () => {
    const box = sandbox();
    box.write('D:/a.ps1', '<# drive-litter-ignore #>\nmkdir /d/x\n"# drive-litter-ignore me" > /d/y');
    expect(places(lint(box, '--json', 'a.ps1'))).toEqual(['a.ps1:3:30']);
  });

  test('says what it could not read, and refuses a script past the budget', () => {
    const box = sandbox();
    box.write('D:/a.sh', 'ls\necho "open');
    box.write('D:/big.sh', '#'.repeat(5 * 1024 * 1024));
    expect(lint(box, '--json', 'a.sh', 'big.sh').json()).toMatchObject({
      findings: [{ file: 'big.sh', rule: 'budget-exhausted' }],
      unread: [{ file: 'a.sh', line: 2, flag: 'special-construct' }],
    });
  });

  test.each([
    [[], 'Name the files or folders'],
    [['missing.sh'], 'missing.sh does not exist'],
    [['a.bat'], 'a.bat is a batch file'],
    [['a.json'], 'only a package.json'],
    [['typo.sh'], 'typo.sh:1 ignores an unknown rule, nul'],
  ])('exits 2 for %j', (args, complaint) => {
    const box = sandbox();
    box.write('D:/typo.sh', 'ls # drive-litter-ignore nul');
    box.write('D:/a.bat', 'dir >nul');
    box.write('D:/a.json', '{}');
    expect(lint(box, ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(complaint) });
  });
});
