import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { outcome, temporaryFolder, writeFile } from '../../support/sandbox.ts';
import { CLIENTS, installedClient, MODEL_PORT } from './clients.ts';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const MODEL = fileURLToPath(new URL('scripted-model.mjs', import.meta.url));
const PERSON = fileURLToPath(new URL('person.mjs', import.meta.url));

/** Loopback is the only network, and whatever the client leaves running ends with it. */
const ISOLATED = [
  '--map-root-user',
  '--net',
  '--pid',
  '--mount-proc',
  '--kill-child',
  'sh',
  '-c',
  'ip link set lo up && exec "$@"',
  'sh',
];
const RUN_LIMIT_MS = 240_000;

/** What the npm package holds. */
export function copyPackage(destination) {
  const { files } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  for (const name of ['package.json', ...files]) cpSync(join(ROOT, name), join(destination, name), { recursive: true });
  return destination;
}

/** A scratch home, and two drives with a project in `D:\app` and one old phantom. It inherits no variable. */
export function machine(name) {
  const client = CLIENTS[name];
  const folder = temporaryFolder();
  const [home, drives] = [join(folder, 'Zoë Smith'), join(folder, 'drives')];
  const project = join(drives, 'd', 'app');
  for (const path of ['d/d/work/old.txt', 'd/work/README', 'd/app/sub/README', 'c/Users/me/README'])
    writeFile(join(drives, path));
  writeFile(join(home, 'tmp', 'README'));
  for (const [path, content] of Object.entries(client.homeFiles ?? {})) writeFile(join(home, path), content);
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin`,
    HOME: home,
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    ProgramFiles: home,
    ProgramData: home,
    TMPDIR: join(home, 'tmp'),
    SHELL: '/bin/bash',
    DRIVE_ROOT_LITTER_MOUNT_ROOT: drives,
  };
  spawnSync('git', ['init'], { cwd: project, env });
  // Every shell would act on some character of this name.
  const installed = copyPackage(join(folder, `Zoë's $HOME "tools" %PATH%`));

  async function runClient(args, steps = [], moreEnv = {}, through = []) {
    const script = writeFile(join(folder, 'script.json'), JSON.stringify(steps));
    const requests = writeFile(`${script}.requests`);
    const command = [process.execPath, MODEL, `${MODEL_PORT}`, script, ...through, installedClient(name), ...args];
    const child = spawn('unshare', [...ISOLATED, ...command], {
      cwd: project,
      env: { ...env, ...client.env, ...moreEnv },
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: RUN_LIMIT_MS,
      killSignal: 'SIGKILL',
    });
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    expect(status, stdout + stderr).toBe(0);
    return readFileSync(requests, 'utf8').split('\n');
  }

  return {
    ...client,
    home,
    drives,
    project,
    installed,
    variables: env,
    runClient,
    has: (path) => existsSync(join(drives, path)),

    run(...args) {
      const script = join(installed, 'dist', 'drive-litter.cjs');
      const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...args], {
        cwd: project,
        env,
        encoding: 'utf8',
      });
      return outcome(status, stdout, stderr);
    },

    /**
     * Has the model take `steps`. `heard` is the whole conversation, and `ran` lists the `ran-NAME` files made. With a
     * `protocol`, `args` are all of the client's, a person says no to each question, and `asked` lists those.
     */
    async session(steps, { args = [], env: moreEnv = {}, files = {}, protocol = '' } = {}) {
      for (const [path, content] of Object.entries(files)) writeFile(join(home, path), content);
      const questions = writeFile(join(project, 'questions.jsonl'), '');
      const person = protocol ? [process.execPath, PERSON, protocol] : [];
      const requests = await runClient([...(protocol ? [] : client.args(drives)), ...args], steps, moreEnv, person);
      const heard = requests.reduce((longest, request) => (request.length > longest.length ? request : longest));
      const ran = readdirSync(project).flatMap((file) => /^ran-(.*)/.exec(file)?.[1] ?? []);
      return { heard, ran, asked: readFileSync(questions, 'utf8').split('\n').filter(Boolean) };
    },
  };
}
