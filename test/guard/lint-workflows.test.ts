import { describe, expect, test } from 'vitest';
import { mayHold } from '../../src/guard/lint/expression.ts';
import { lintScripts } from '../../src/guard/lint/lint.ts';
import { DEFAULT_CONFIG } from '../../src/config/load.ts';
import { localContext } from '../../src/guard/local-context.ts';
import { sandbox } from '../support/sandbox.ts';

function lint(format, content) {
  const box = sandbox();
  const context = localContext({ env: box.env, cwd: box.home, platform: process.platform }, DEFAULT_CONFIG);
  return lintScripts([{ file: 'x', hostPath: box.write('D:/x', content), format }], context).findings;
}
const places = (findings) => findings.map(({ line, column, rule }) => `${line}:${column} ${rule}`);
const rulesOf = (job) => lint('workflow', JSON.stringify({ jobs: { job } })).map(({ rule }) => rule);

describe('a workflow', () => {
  const BASH = { shell: 'bash', run: 'ls >nul' };
  const matrix = (values) => ({ 'runs-on': '${{ matrix.os }}', strategy: { matrix: values } });
  const BOTH = matrix({ os: ['ubuntu-latest', 'windows-2022'] });

  test.each([
    [true, { 'runs-on': 'windows-latest' }],
    [true, { 'runs-on': ['self-hosted', 'Windows'] }],
    [true, { 'runs-on': { labels: 'win-large' } }],
    [true, { 'runs-on': '${{ inputs.runner }}' }],
    [true, BOTH],
    [true, matrix({ os: ['macos-14'], include: [{ os: 'windows-latest' }] })],
    [true, matrix('${{ fromJSON(needs.a.outputs.matrix) }}')],
    [true, { 'runs-on': '${{ matrix.on.os }}-latest', strategy: { matrix: { on: [{ os: 'windows' }] } } }],
    [false, { 'runs-on': 'ubuntu-latest' }],
    [false, { 'runs-on': ['self-hosted', 'darwin'] }],
    [false, { 'runs-on': 'self-hosted', container: 'node:22' }],
    [false, matrix({ os: ['ubuntu-latest', 'macos-14'], target: ['windows'] })],
    [false, matrix({ include: [{ os: 'ubuntu-latest' }] })],
    [false, matrix({ os: ['ubuntu-latest', 'windows-latest'], exclude: [{ os: 'windows-latest' }] })],
    [false, { ...BOTH, steps: [{ ...BASH, if: "runner.os == 'Linux'" }] }],
    [false, { ...BOTH, steps: [{ ...BASH, if: "${{ startsWith(matrix.os, 'ubuntu') }}" }] }],
  ])('is judged (%s) for %j', (isJudged, job) => {
    expect(rulesOf({ steps: [BASH], ...job })).toEqual(isJudged ? ['nul-redirect'] : []);
  });

  test.each([
    ["always() && runner.os != 'Windows'", false],
    ["!(runner.os == 'windows' || failure())", false],
    ["!contains(matrix.os, 'windows')", false],
    ["github.ref == 'main' || runner.os == 'Linux'", true],
    ["runner.os == 'Windows' && steps.a.outputs['b'] > 1", true],
    ["contains(fromJSON('[1]'), matrix.os)", true],
    ['((((', true],
  ])('a step with if: %s may run on Windows: %s', (condition, expected) => {
    expect(mayHold(condition, { runner: { os: 'Windows' }, matrix: { os: 'windows-latest' } })).toBe(expected);
  });

  test.each([
    [{}, ['unconverted-path']],
    [{ shell: 'cmd' }, ['unconverted-path']],
    [{ shell: 'bash -el {0}' }, []],
    [{ shell: 'msys2 {0}' }, []],
    [{ shell: 'wsl-bash {0}' }, []],
    [{ shell: 'python' }, []],
  ])('reads a step with %j in that shell', (step, rules) => {
    expect(rulesOf({ 'runs-on': 'windows-latest', steps: [{ ...step, run: 'git init /d/x' }] })).toEqual(rules);
  });

  test.each([
    ['bash', 'if [ "${{ runner.os }}" == "Linux" ]; then ls >nul; fi', []],
    ['bash', 'if [ "${{ runner.os }}" == "Windows" ]; then ls >nul; fi', ['nul-redirect']],
    ['bash', 'if [[ "${{ matrix.os }}" == ubuntu* ]]; then ls >nul; fi', []],
    ['pwsh', 'if ("${{ matrix.os }}" -eq "ubuntu-latest") { mkdir /tmp/x }', []],
  ])('follows a test of the system in %s: %s', (shell, run, rules) => {
    expect(rulesOf({ ...BOTH, steps: [{ shell, run }] })).toEqual(rules);
  });

  const WORKFLOW = `defaults: { run: { shell: bash } }
env:
  MSYS_NO_PATHCONV: 1
  OUT: /d/a/out
jobs:
  build:
    runs-on: windows-latest
    steps:
      - run: |  # ls
          echo \${{ github.event.issue.title > 'nul' }}
          ls \${{ inputs.folder }} 2>nul
      - run: "echo \\"a\\" >nul"
      - run: >
          git clone x
          "$OUT"
      - run: ls >nul # drive-litter-ignore
`;

  test.each([
    ['LF', WORKFLOW],
    ['UTF-16 and CRLF', Buffer.from(`\ufeff${WORKFLOW.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ])('saved with %s, it is reported in place, with its env: once', (_, content) => {
    const findings = lint('workflow', content);
    expect(places(findings)).toEqual([
      '3:3 exported-suppressor',
      '11:37 nul-redirect',
      '12:27 nul-redirect',
      '15:11 unconverted-path',
    ]);
    expect(findings.slice(0, 2).map(({ fix }) => fix)).toEqual([null, 'ls ${{ inputs.folder }} 2>/dev/null']);
  });

  test('follows anchors, and reads a composite action', () => {
    const action = 'x: &step { shell: bash, run: ls >nul }\nruns:\n  steps: [*step]\n';
    expect(places(lint('workflow', action))).toEqual(['1:34 nul-redirect']);
  });

  test('that is not YAML is an error that names the line', () => {
    expect(() => lint('workflow', 'jobs:\n  a: 1\n  a: 2\n')).toThrow(/line 3 is not valid YAML/);
  });
});

test("only the shell blocks of an agent's instructions are judged, each in its own shell", () => {
  const page = [
    'Never write ls >nul.',
    '1. Then:',
    '   ```bash',
    '   ls 2>nul',
    '   grep <pattern> nul',
    '   ```',
    '````markdown',
    '```sh',
    'ls >nul',
    '```',
    '````',
    '> ~~~PowerShell',
    '> git init /d/x',
    '> ~~~',
    '```console',
    '$ ls >nul',
    'output >nul',
    '```',
  ];
  expect(places(lint('markdown', page.join('\r\n')))).toEqual([
    '4:9 nul-redirect',
    '13:12 unconverted-path',
    '16:7 nul-redirect',
  ]);
});

test('workflows and instructions are read only when named, or with --all', () => {
  const box = sandbox();
  box.write('D:/.github/workflows/ci.yml', 'jobs: {a: {runs-on: windows-latest, steps: [run: git init /d/x]}}');
  for (const name of ['AGENTS.md', 'README.md', '.github/copilot-instructions.md', '.cursor/rules/a.mdc']) {
    box.write(`D:/${name}`, '```sh\nls >nul\n```\n');
  }
  box.git('D:/', 'init');
  box.git('D:/', 'add', '.');
  const files = (...args) =>
    box
      .run(['guard', 'lint', '--json', ...args], { cwd: box.at('D:/') })
      .json()
      .findings.map(({ file }) => file);

  expect([files(), files('.')]).toEqual([[], []]);
  expect(files('README.md', '.github/workflows/ci.yml')).toEqual(['README.md', '.github/workflows/ci.yml']);
  expect(files('--all')).toEqual([
    '.cursor/rules/a.mdc',
    '.github/copilot-instructions.md',
    '.github/workflows/ci.yml',
    'AGENTS.md',
  ]);
});

describe('no finding rests on a guess', () => {
  const DEFAULT_SHELL = { run: 'mkdir /d/x' };
  const BASH = { shell: 'bash', run: 'ls >nul' };

  test.each([
    [false, '${{ inputs.linux }}', DEFAULT_SHELL],
    [false, '${{ inputs.linux }}', BASH],
    [false, "${{ vars.big && 'depot-ubuntu-24.04' || 'ubuntu-latest' }}", BASH],
    [false, "${{ vars.win && 'windows-latest' || 'ubuntu-latest' }}", DEFAULT_SHELL],
    [false, '${{ inputs.any }}', DEFAULT_SHELL],
    [false, 'self-hosted', DEFAULT_SHELL],
    [true, '${{ inputs.any }}', BASH],
    [true, '${{ inputs.pc }}', DEFAULT_SHELL],
    [true, 'windows-${{ vars.year }}', DEFAULT_SHELL],
    [true, '${{ inputs.linux }}', { ...DEFAULT_SHELL, if: "runner.os == 'Windows'" }],
  ])('a step is judged (%s) on %s: %j', (isJudged, runner, step) => {
    const inputs = { linux: { default: 'ubuntu-latest' }, pc: { default: 'windows-2025' }, any: { required: true } };
    const workflow = {
      on: { workflow_call: { inputs }, push: null },
      jobs: { job: { 'runs-on': runner, steps: [step] } },
    };
    expect(lint('workflow', JSON.stringify(workflow))).toHaveLength(Number(isJudged));
  });

  test("a script's function is not taken for a cmdlet, whichever file defines it", () => {
    expect(places(lint('bash', 'Write-PipelineTelemetryError a\nGet-ChildItem'))).toEqual(['2:1 wrong-shell']);
  });
});

describe("npm's scripts", () => {
  const SCRIPTS = { cmd: 'echo "é" && mkdir -p out', sh: 'ls 2>nul' };
  function lintPackage(fields, files = {}) {
    const box = sandbox();
    for (const [name, text] of Object.entries({ '.git/HEAD': '', ...files })) box.write(`D:/app/${name}`, text);
    const hostPath = box.write('D:/app/ui/package.json', JSON.stringify({ scripts: SCRIPTS, ...fields }, null, 2));
    const context = localContext({ env: box.env, cwd: box.home, platform: process.platform }, DEFAULT_CONFIG);
    return lintScripts([{ file: 'x', hostPath, format: 'npm' }], context).findings;
  }

  test('are read in cmd, with no correction that sh would misread', () => {
    expect(lintPackage({})).toMatchObject([
      { line: 3, column: 33, fix: null, message: expect.stringContaining('sh elsewhere') },
    ]);
  });

  test.each([
    [{}, { '.npmrc': 'script-shell = "C:\\Program Files\\Git\\bin\\bash.exe"\r\n' }, ['4:17 nul-redirect']],
    [{}, { '.npmrc': '; script-shell=bash' }, ['3:33 wrong-shell']],
    [{}, { 'pnpm-workspace.yaml': 'shellEmulator: true' }, []],
    [{}, { 'package.json': '{ "packageManager": "yarn@4.1.0" }' }, []],
    [{ packageManager: 'yarn@1.22.0', os: ['!aix'] }, {}, ['3:33 wrong-shell']],
    [{ os: ['linux', 'darwin'] }, {}, []],
    [{ scripts: { '//': 'drive-litter-ignore wrong-shell -- only for CI', ...SCRIPTS } }, {}, []],
    [{ scripts: ['a', 1] }, {}, []],
  ])('with %j beside %j', (fields, files, expected) => {
    expect(places(lintPackage(fields, files))).toEqual(expected);
  });
});
