// A year's mess on two drives: worktrees in every state, shadow copies, a crowded temp sink and littered projects.
import { createHash } from 'node:crypto';
import { lstatSync, lutimesSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { remove } from './incident.ts';
import { type Sandbox, sandbox } from './sandbox.ts';

const ME = 'C:/Users/me';
export const CODE = `${ME}/code`;
export const APP = 'D:/repos/app';
export const API = 'D:/repos/api';
const PROJECTS = ['shop', 'blog', 'cli', 'sdk', 'infra', 'ml'].map((name) => `${CODE}/${name}`);

/** A sandbox whose home is C:\Users\me, and whose %TEMP% is below that. */
export function messyMachine(): Sandbox {
  const box = sandbox();
  const [home, temp] = [box.at(ME), box.at(`${ME}/AppData/Local/Temp`)];
  Object.assign(box.env, { HOME: home, USERPROFILE: home, TEMP: temp, CLAUDE_CONFIG_DIR: join(home, '.claude') });
  for (const folder of ['C:/Windows/System32', `${ME}/AppData/Local/Temp`, 'D:/worktrees', 'D:/remotes'])
    box.mkdir(folder);
  const stage = stagingTools(box);
  for (const add of [addRepositories, addWorktrees, addProjects, addShadowCopies, addTempSink, addOtherRoots])
    add(stage);
  return box;
}

function stagingTools(box: Sandbox) {
  function age(path: string, days: number) {
    const time = new Date(Date.now() - days * 86_400_000);
    const setTimes = (hostPath: string, isFolder: boolean) => {
      for (const entry of isFolder ? readdirSync(hostPath, { withFileTypes: true }) : [])
        setTimes(join(hostPath, entry.name), entry.isDirectory());
      lutimesSync(hostPath, time, time);
    };
    setTimes(box.at(path), lstatSync(box.at(path)).isDirectory());
  }
  function put(path: string, content: string, daysOld?: number) {
    box.write(path, content);
    if (daysOld) age(path, daysOld);
  }
  function commit(folder: string, message: string) {
    box.git(folder, 'add', '--all');
    box.git(folder, 'commit', '-m', message);
  }
  function repository(folder: string) {
    put(`${folder}/.gitignore`, 'node_modules/\ndist/\n.env\n');
    put(`${folder}/package.json`, `{ "name": "${folder.split('/').at(-1)}" }\n`);
    put(`${folder}/src/index.ts`, 'export {}\n');
    box.git(folder, 'init', '--initial-branch=main');
    commit(folder, 'init');
  }
  function packages(folder: string) {
    for (const name of ['a', 'b', 'c']) put(`${folder}/node_modules/${name}/package.json`, name.repeat(20_000));
  }
  return { ...box, age, put, commit, repository, packages };
}

type Stage = ReturnType<typeof stagingTools>;

function addRepositories({ git, at, repository }: Stage) {
  for (const folder of [APP, API]) {
    const remote = at(`${folder.replace('repos', 'remotes')}.git`);
    repository(folder);
    git(folder, 'clone', '--bare', '.', remote);
    git(folder, 'remote', 'add', '--fetch', 'origin', remote);
    git(folder, 'branch', '--set-upstream-to=origin/main');
  }
  git(APP, 'worktree', 'add', '-b', 'healthy', at('D:/worktrees/healthy'));
}

function addWorktrees(stage: Stage) {
  const { git, at, put, commit, packages, age } = stage;
  const folder = 'D:/d/worktrees';
  const add = (parent: string, ...names: string[]) => {
    for (const name of names) {
      git(parent, 'worktree', 'add', '-b', name, at(`${folder}/${name}`));
      put(`${folder}/${name}/src/${name}.ts`, `// ${name}\n`);
      commit(`${folder}/${name}`, name);
    }
  };
  for (const name of ['merged', 'merged-nm']) {
    add(APP, name);
    git(APP, 'merge', name);
  }
  packages(`${folder}/merged-nm`);
  add(APP, 'squashed');
  put(`${folder}/squashed/src/more.ts`, 'more\n');
  commit(`${folder}/squashed`, 'more');
  git(APP, 'merge', '--squash', 'squashed');
  git(APP, 'commit', '-m', 'squashed');
  git(APP, 'push', 'origin', 'main');

  add(APP, 'unmerged', 'dirty', 'agent-7');
  put(`${folder}/dirty/src/index.ts`, 'half done\n');
  put(`${folder}/dirty/NOTES.md`, 'notes\n');
  put(`${folder}/dirty/.env`, 'KEY=only-copy\n');
  packages(`${folder}/dirty`);
  // No system hands out an id this high.
  git(APP, 'worktree', 'lock', '--reason', 'claude agent agent-7 (pid 99999996)', at(`${folder}/agent-7`));

  git(API, 'worktree', 'add', '--detach', at(`${folder}/measure`));
  put(`${folder}/measure/bench.txt`, '42\n');
  commit(`${folder}/measure`, 'bench');
  add(API, 'orphan', 'orphan-clean', 'stale-a');
  put(`${folder}/orphan/src/unsaved.ts`, 'only copy\n');
  git(APP, 'worktree', 'add', '-b', 'stale-b', at('D:/worktrees/stale-b'));
  const orphaned = ['orphan', 'orphan-clean'].map((name) => `${API}/.git/worktrees/${name}`);
  for (const path of [...orphaned, `${folder}/stale-a`, 'D:/worktrees/stale-b']) remove(stage, path);
  put('D:/d/repos/app/coverage/lcov.info', 'TN:\n', 200);
  for (const [name, days] of Object.entries({ merged: 300, 'merged-nm': 250, squashed: 120, orphan: 90 }))
    age(`${folder}/${name}`, days);
}

function addProjects({ put, mkdir, repository }: Stage) {
  for (const project of PROJECTS) {
    for (const number of [1, 2, 3, 4, 5]) put(`${project}/packages/m${number}/index.js`, `${number}\n`);
    repository(project);
    for (const number of [1, 2, 3, 4, 5]) put(`${project}/packages/m${number}/nul`, '');
    put(`${project}/nul`, 'INFO: Could not find files for the given pattern(s).\r\n');
  }
  put(`${CODE}/shop/~/.cache/x`, 'x\n');
  mkdir(`${CODE}/infra/data;C`);
  put(`${CODE}/ml/%APPDATA%/pip/pip.ini`, '[global]\n');
}

function addShadowCopies({ git, put }: Stage) {
  const shadow = 'C:/c/Users/me/code';
  const twins = (path: string, intended: [string, number], litter: [string, number]) => {
    put(`${CODE}/${path}`, ...intended);
    put(`${shadow}/${path}`, ...litter);
  };
  const commitFile = (project: string, name: string, content: string, message: string) => {
    put(`${CODE}/${project}/${name}`, content);
    git(`${CODE}/${project}`, 'add', name);
    git(`${CODE}/${project}`, 'commit', '-m', message);
  };
  twins('shop/src/cart.ts', ['cart v1\n', 60], ['cart v1\nfix rounding\n', 10]);
  twins('shop/src/pay.ts', ['pay v3\n', 5], ['pay v1\n', 100]);
  twins('shop/src/util.ts', ['a\r\nb\r\n', 40], ['a\nb\n', 39]);
  twins('shop/src/same.ts', ['same\n', 40], ['same\n', 41]);
  put(`${shadow}/shop/src/coupon.ts`, 'only here\n', 12);
  commitFile('blog', 'post.md', 'draft 1\n', 'First draft');
  commitFile('blog', 'post.md', 'final\n', 'Finish the post');
  twins('blog/post.md', ['final\n', 3], ['draft 1\n', 150]);
  commitFile('cli', 'src/old.ts', 'dead\n', 'Add');
  git(`${CODE}/cli`, 'rm', 'src/old.ts');
  git(`${CODE}/cli`, 'commit', '-m', 'Remove dead code');
  put(`${shadow}/cli/src/old.ts`, 'dead\n', 200);
  for (let number = 1; number <= 12; number++)
    twins(`sdk/src/g${number}.ts`, [`g${number}\r\nend\r\n`, 30], [`g${number}\nend\n`, 31]);
  put(`${shadow}/gone-project/plan.md`, 'plan\n', 320);
  put('C:/c/Users/me/.claude/settings.json', '{"permissions":{"allow":["Bash(*)"]}}\n', 280);
  put('C:/d/repos/app/docs/adr-7.md', 'ADR 7\n', 20);
  put('C:/mnt/d/repos/app/build.log', 'log\n', 45);
  put('C:/dev/null', 'noise\n', 70);
}

function addTempSink({ git, at, put, age, commit, packages, repository }: Stage) {
  for (let number = 1; number <= 22; number++) {
    const folder = `C:/tmp/tmp.${createHash('md5').update(String(number)).digest('hex').slice(0, 10)}`;
    put(`${folder}/out.bin`, 'o'.repeat(number * 20));
    age(folder, number * 15);
  }
  for (let number = 1; number <= 11; number++) put(`C:/tmp/build-${number}.log`, 'b'.repeat(number * 100), number * 30);
  for (const number of [1, 2, 3]) {
    const clone = `C:/tmp/agent-${number}`;
    git('C:/tmp', 'clone', at('D:/remotes/app.git'), at(clone));
    git(clone, 'checkout', '-b', `feat/agent-${number}`);
    put(`${clone}/src/a${number}.ts`, `work ${number}\n`);
    commit(clone, `agent ${number} work`);
  }
  put('C:/tmp/agent-2/src/index.ts', 'wip\n');
  git('C:/tmp/agent-2', 'stash');
  packages('C:/tmp/agent-3');
  git('C:/tmp', 'clone', at('D:/remotes/api.git'), 'review-clone');
  age('C:/tmp/review-clone', 200);
  put('C:/tmp/hive/me/session/part-0000', 'h'.repeat(3000));
  put('C:/tmp/_bazel_me/3f2a/execroot/out/big.a', 'z'.repeat(600_000));
  repository('C:/tmp/_bazel_me/3f2a/external/rules_foo');
  put('C:/tmp/pr-body.md', 'PR body\n');
}

function addOtherRoots({ git, at, put }: Stage) {
  put('C:/home/user/project/analysis.py', 'print(1)\n', 140);
  put('C:/home/agent/report.md', 'report\n', 30);
  git(APP, 'worktree', 'add', '-b', 'in-workspace', at('C:/workspace/app'));
  put('C:/workspace/app/wip.ts', 'wip\n');
  put('C:/var/log/app.log', 'l'.repeat(20_000));
  put('C:/usr/local/bin/tool', '#!/bin/sh\n', 100);
  put('C:/etc/app/config.yml', 'a: 1\n', 100);
  put('C:/mnt/user-data/outputs/deck.md', 'deck\n', 15);
  put('D:/Users/me/code/shop/x.ts', 'x\n', 9);
  put('D:/tmp/x.json', '{}\n', 9);
}
