// Only what runs here ends up in the hooks' code cache.
import { parseConfig } from '../config/schema.ts';
import { DEFAULT_CONFIG } from '../config/load.ts';
import type { Environment } from '../host/environment.ts';
import { readInvocation } from './invocation.ts';
import type { answer as Answer } from './main.ts';

const SAMPLE_CALLS = [
  ['Bash', 'git status'],
  ['Bash', 'export MSYS_NO_PATHCONV=1; git show origin/main:.github/x; git worktree add --detach /d/x'],
  ['Bash', 'cd "$HOME" && for f in *.ts; do if [ -f "$f" ]; then echo "$(wc -l "$f")" | sort >>out 2>&1; fi; done'],
  ['Bash', 'git commit -m "$(cat <<\'EOF\'\nx\nEOF\n)"'],
  ['PowerShell', 'git worktree add --detach /d/x'],
  [
    'PowerShell',
    '$name = "a $env:TEMP"; Get-Item -Path \'x\' | ForEach-Object { if ($_.Length -gt 1) { git add $name } }',
  ],
  ['Write', '/d/x'],
];

export async function answerSamples(answer: typeof Answer, environment: Environment): Promise<void> {
  parseConfig(Buffer.from(JSON.stringify({ ...DEFAULT_CONFIG, ignore: ['C:/tmp'], rules: { 'no-verify': 'deny' } })));
  await answer(await readInvocation('session-start', [], environment), () => '');
  for (const [tool, text] of SAMPLE_CALLS) {
    const payload = { cwd: 'C:\\', tool_name: tool, tool_input: { command: text, file_path: text } };
    await answer(await readInvocation('pre-tool-use', ['--assume-windows'], environment), () =>
      JSON.stringify(payload),
    );
  }
}
