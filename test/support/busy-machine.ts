// A developer's machine on which agents have left many worktrees. The benchmarks stage it too, so it needs no Vitest.
import { execFileSync } from 'node:child_process';
import { linkSync, mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

export const LANES_PER_REPOSITORY = 23;
export const DAYS_LATER = 40;

export interface Lane {
  hostPath: string;
  /** Of each 23, 19 were squash-merged, 2 were not, and 2 will have been started just now in 40 days. */
  fate: 'merged' | 'unmerged' | 'started';
  hasBuild: boolean;
}

interface Staging {
  mountRoot: string;
  /** Its HOME is where Codex keeps its worktrees. */
  env: NodeJS.ProcessEnv;
  lanes?: number;
  /** How many more files each repository tracks. */
  files?: number;
}

function write(path: string, content: string | Uint8Array): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** Three repositories with their lanes in three places, and three leftovers. The packages of `tools` are hard links. */
export function stageBusyMachine({ mountRoot, env, lanes: count = LANES_PER_REPOSITORY, files = 0 }: Staging) {
  const home = env.HOME ?? '';
  const drive = join(mountRoot, 'd');
  const repositories = [join(drive, 'repos', 'web'), join(drive, 'repos', 'api'), join(home, 'source', 'tools')];
  const git = (cwd: string, args: string[], input?: string): unknown =>
    execFileSync('git', args, { cwd, env, input, stdio: 'pipe' });
  const library = Buffer.alloc(300 * 1024, 'library');
  const stored = write(join(drive, 'store', 'index.js'), library);

  const lanes = repositories.flatMap((repository) => {
    const name = basename(repository);
    const numbers = Array.from({ length: count }, (_, index) => index + 1);
    write(join(repository, '.env'), `API=${name}\n`);
    git(repository, ['init', '--quiet', '--template=', '--initial-branch=main']);
    git(repository, ['fast-import', '--quiet'], historyOf(name, numbers, files));
    git(repository, ['reset', '--quiet', '--hard']);
    git(repository, ['remote', 'add', 'origin', `https://example.com/${name}.git`]);
    git(repository, ['symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/main']);

    return numbers.map((number): Lane => {
      const hostPath = [
        join(repository, '.claude', 'worktrees', `lane-${number}`),
        join(home, '.codex', 'worktrees', name.slice(0, 2) + number, name),
        join(drive, 'wt', `${name}-${number}`),
      ][number % 3] as string;
      const turn = turnOf(number);
      const lane = { hostPath, fate: fateOf(number), hasBuild: turn <= 12 || turn === 17 };
      git(repository, ['worktree', 'add', '--quiet', hostPath, `lane-${number}`]);

      const installed = join(hostPath, 'node_modules', 'library', 'index.js');
      mkdirSync(dirname(installed), { recursive: true });
      if (name === 'tools') linkSync(stored, installed);
      else writeFileSync(installed, library);
      write(join(dirname(installed), 'package.json'), '{}\n');
      write(join(hostPath, 'node_modules', '.package-lock.json'), '{}\n');
      if (turn <= 16) write(join(hostPath, '.env'), `API=${name}\n`);
      if (lane.hasBuild) write(join(hostPath, 'dist', 'index.js'), `built ${name} ${number}\n`);
      const later = new Date(Date.now() + DAYS_LATER * 86_400_000);
      if (lane.fate === 'started') for (const each of ['', 'src']) utimesSync(join(hostPath, each), later, later);
      return lane;
    });
  });

  const [web = ''] = repositories;
  const leftovers = {
    empty: join(web, '.claude', 'worktrees', 'empty'),
    half: join(web, '.claude', 'worktrees', 'half'),
    forgotten: join(home, '.codex', 'worktrees', 'lost', 'web'),
  };
  mkdirSync(leftovers.empty);
  const entries = join(web, '.git', 'worktrees');
  const before = new Set(readdirSync(entries));
  for (const tree of [leftovers.half, leftovers.forgotten]) git(web, ['worktree', 'add', '--quiet', '--detach', tree]);
  for (const name of readdirSync(entries)) if (!before.has(name)) rmSync(join(entries, name), { recursive: true });
  for (const name of ['.git', 'package.json']) rmSync(join(leftovers.half, name));
  write(join(leftovers.forgotten, 'notes.md'), 'the only copy\n');
  return { repositories, lanes, leftovers };
}

const turnOf = (number: number): number => ((number - 1) % LANES_PER_REPOSITORY) + 1;
const fateOf = (number: number): Lane['fate'] =>
  turnOf(number) <= 19 ? 'merged' : turnOf(number) <= 21 ? 'unmerged' : 'started';

/** For `git fast-import`, which saves three processes a lane. Each lane starts from main as it then was. */
function historyOf(name: string, numbers: number[], files: number): string {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const file = (path: string, text: string): string => `M 644 inline ${path}\n${data(text)}`;
  const commit = (branch: string, message: string, ...changes: string[]): string =>
    `commit refs/heads/${branch}\ncommitter Test <test@example.com> ${Math.floor(Date.now() / 1000)} +0000\n${data(message)}${changes.join('')}\n`;
  const copyOfMain = (ref: string): string => `reset ${ref}\nfrom refs/heads/main\n\n`;
  return [
    commit(
      'main',
      'Start',
      file('package.json', `{"name":"${name}"}\n`),
      file('.gitignore', 'node_modules/\ndist/\n.env\n.claude/worktrees/\n'),
      file('src/index.ts', 'export {};\n'),
      ...Array.from({ length: files }, (_, index) => file(`lib/${index % 20}/${index}.ts`, `// ${index}\n`)),
    ),
    ...numbers.flatMap((number) => {
      const change = file(`src/f${number}.ts`, `export const f = ${number};\n`);
      return [
        copyOfMain(`refs/heads/lane-${number}`),
        fateOf(number) === 'started' ? '' : commit(`lane-${number}`, `Lane ${number}`, change),
        fateOf(number) === 'merged' ? commit('main', `Lane ${number} (#${number})`, change) : '',
      ];
    }),
    copyOfMain('refs/remotes/origin/main'),
  ].join('');
}
