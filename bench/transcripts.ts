import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Job } from './harness.ts';

const TOTAL_BYTES = 400 * 1024 * 1024;
const CALLS_PER_SESSION = 200;

/** Taken in turn. Half of the commands hold a path like `/d/x`, and no two calls are the same. */
const CALLS: ((n: number) => [tool: string, input: object])[] = [
  (n) => ['Bash', { command: `cd /d/repos/app && git log --oneline -${n} | head -20` }],
  (n) => ['Bash', { command: `npm test -- --run src/part${n}.test.ts 2>&1 | tail -40` }],
  (n) => ['Bash', { command: `git -C /d/repos/app worktree add --detach /d/worktrees/task${n}` }],
  (n) => [
    'Bash',
    { command: `git commit -m "$(cat <<'EOF'\nMend part ${n}\n\nThe cache kept a stale entry.\nEOF\n)"` },
  ],
  (n) => ['Bash', { command: `for f in /d/repos/app/src/*${n}.ts; do grep -n "TODO" "$f" >> /tmp/todo.txt; done` }],
  (n) => ['PowerShell', { command: `Get-ChildItem D:\\repos\\app\\src | Where-Object { $_.Length -gt ${n} }` }],
  (n) => ['Read', { file_path: `D:\\repos\\app\\src\\part${n}.ts` }],
  (n) => ['Write', { file_path: `D:\\repos\\app\\src\\part${n}.ts`, content: output(n, 60) }],
];

const INCIDENT = { command: 'export MSYS_NO_PATHCONV=1; git worktree add --detach /d/worktrees/measure' };

function output(n: number, lines: number): string {
  const mark = n % 10 === 0 ? '✓' : '+';
  return `${mark} const part${n} = await load("src/part.ts", { retries: 3 });\n`.repeat(lines);
}

/** What the agent said, its call, and the result: about 12 KB, most of it output. */
function exchange(n: number, sessionId: string, [name, input]: [string, object]): string {
  const id = `toolu_${String(n).padStart(24, '0')}`;
  const timestamp = new Date(Date.UTC(2020, 0, 1) + n * 1000).toISOString();
  const result = output(n, (n * 37) % 150);
  const record = (type: string, block: object, extra = {}): string => {
    const message = { role: type, content: [block], usage: { input_tokens: n, output_tokens: 80 } };
    return `${JSON.stringify({ cwd: 'D:\\repos\\app', sessionId, type, message, uuid: id, timestamp, ...extra })}\n`;
  };
  return (
    record('assistant', { type: 'text', text: 'That worked, so the next part can be checked. '.repeat(5) }) +
    record('assistant', { type: 'tool_use', id, name, input }) +
    record('user', { tool_use_id: id, type: 'tool_result', content: result }, { toolUseResult: { stdout: result } })
  );
}

/** Writes 400 MB of sessions, one of which holds the incident. Returns the job that only parses each line as JSON. */
export function generateTranscripts(home: string, env: NodeJS.ProcessEnv): Job {
  const folder = join(home, '.claude', 'projects', 'app');
  mkdirSync(folder, { recursive: true });
  for (let session = 0, bytes = 0; bytes < TOTAL_BYTES; session++) {
    const text = Array.from({ length: CALLS_PER_SESSION }, (_, index) => {
      const n = session * CALLS_PER_SESSION + index;
      const call = n === 1234 ? undefined : CALLS[n % CALLS.length]?.(n);
      return exchange(n, `session-${session}`, call ?? ['Bash', INCIDENT]);
    }).join('');
    writeFileSync(join(folder, `session-${session}.jsonl`), text);
    bytes += Buffer.byteLength(text);
  }
  const parseEachLine = `for (const name of fs.readdirSync('.'))
    for (const line of fs.readFileSync(name, 'utf8').split('\\n')) if (line) JSON.parse(line)`;
  return { argv: [process.execPath, '-e', parseEachLine], env, cwd: folder };
}
