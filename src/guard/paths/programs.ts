// Which programs understand /d/x, and what each does with its arguments.
import type { Command } from '../../shell/model.ts';

/** Each list of options is separated by spaces. */
export interface Usage {
  /** Options whose value is a path that is written. */
  writes?: string;
  /** Options whose value is text, never a path. */
  text?: string;
  /** Other options that take a value. */
  valued?: string;
  /**
   * `read` unless given. `second` and `last` write that operand and read the rest; `first` writes it and the rest are
   * text; `search` is a pattern and then paths; `unsure` may be a path here or a name for a service. An option in `writes` takes the place of the written operand.
   */
  operands?: 'read' | 'write' | 'remove' | 'first' | 'second' | 'last' | 'search' | 'unsure' | 'text';
  /** With no path to write to, it writes into the current folder. */
  fillsCwd?: boolean;
}

const TEXT: Usage = { operands: 'text' };
const WRITE: Usage = { operands: 'write' };
const REMOVE: Usage = { operands: 'remove' };
const MESSAGE: Usage = { text: '-m --message' };

/** For a program that is not listed: the option names that mean the same nearly everywhere. */
export const DEFAULT_USAGE: Usage = {
  writes:
    '-o -out --out --output --outdir --outDir --out-dir --outfile --outFile --out-file --output-dir --output-file ' +
    '--output-path --output-directory --dest --destination',
  text: '--message --title --body --description --grep --pattern --regex --filter',
};

/** The keys are names, separated by commas. A name of several words is a subcommand. */
const USAGES: Record<string, Usage> = {
  // Their arguments are data, or paths on another system.
  'echo,printf,write-output,write-host,write-error,write-warning,write-verbose,cygpath,wslpath,drive-litter': TEXT,
  'export,declare,typeset,local,readonly,set,eval,trap,alias,findstr,ps,sd': TEXT,
  'ssh,plink,wsl,ubuntu,debian,adb,kubectl,oc,docker-compose,nerdctl,minikube,multipass,vagrant': TEXT,
  'aws,az,gcloud,gsutil,azcopy,helm': {
    writes: '--output-file --output-dir --output-path --outfile',
    operands: 'unsure',
  },
  'aws s3 cp,aws s3 sync': { valued: '--exclude --include --profile --region', operands: 'last' },
  // What they launch is a command in its own right.
  'builtin,command,env,exec,nice,nohup,setsid,stdbuf,sudo,time,timeout,winpty,xargs,cmd,pwsh,powershell': TEXT,
  'npx,bunx,uvx,uv run,poetry run,conda run,pnpm exec,cross-env': TEXT,
  'docker,podman': TEXT,
  'docker save,docker export,docker image save,podman save,podman export': { writes: '-o --output', operands: 'text' },
  'docker cp,podman cp,kubectl cp': { operands: 'last' },
  'docker build,podman build': { writes: '-o --output --iidfile', text: '--build-arg --label --secret' },

  'mkdir,md,touch,tee,truncate': { ...WRITE, valued: '-m -r -s' },
  mktemp: { ...WRITE, writes: '-p --tmpdir' },
  'cp,mv,ln,install': { writes: '-t --target-directory', operands: 'last' },
  'rsync,scp': { text: '-e --exclude --include --filter', operands: 'last' },
  'copy,move,xcopy,robocopy': { operands: 'second' },
  'rm,rmdir,rd,del,erase,rimraf,trash,trash-put,trash-cli': REMOVE,
  'grep,egrep,fgrep,sed,awk,gawk,jq,yq,fd': { text: '-e --regexp -g --glob --arg', operands: 'search' },
  rg: { text: '-e --regexp -g --glob -r --replace -t --type -T -A -B -C -m', operands: 'search' },
  'find,ls': {},
  sort: { writes: '-o --output' },
  tar: { valued: '-f --file -C --directory' },
  'tar create': { writes: '-f --file', valued: '-C --directory' },
  'tar extract': { writes: '-C --directory', valued: '-f --file', fillsCwd: true },
  unzip: { writes: '-d' },
  zip: { operands: 'first' },
  '7z a': { operands: 'first' },
  '7z x,7z e': { writes: '-o' },
  // In Windows PowerShell these two are Invoke-WebRequest.
  curl: {
    writes: '-OutFile -o --output --output-dir -D --dump-header -c --cookie-jar',
    text: '-d --data --data-raw -H -w',
  },
  wget: { writes: '-OutFile -O --output-document -P --directory-prefix -o' },
  ffmpeg: { valued: '-i', operands: 'write' },

  git: { writes: '--output' },
  'git clone': { writes: '--separate-git-dir', operands: 'second', fillsCwd: true },
  'git submodule add,git worktree move': { operands: 'second' },
  'git init': { ...WRITE, writes: '--separate-git-dir', fillsCwd: true },
  'git worktree add,git bundle create': { operands: 'first' },
  'git archive,git format-patch': { writes: '-o --output --output-directory' },
  'git checkout-index': { writes: '--prefix' },
  'git commit,git tag,git merge,git stash,git notes': MESSAGE,
  'git log,git show': { writes: '--output', text: '-S -G -L --grep --author --format --pretty' },
  'git grep': { text: '-e', operands: 'search' },
  'git sparse-checkout,git config': TEXT,
  'gh,glab': { writes: '--output --output-file --output-dir', operands: 'text' },
  'gh repo clone': { operands: 'second', fillsCwd: true },
  'gh run download,gh release download': { writes: '-D --dir -O --output', operands: 'text' },

  'npm,pnpm': { writes: '--prefix --cache --pack-destination' },
  'pip install,pip3 install,uv pip install': { writes: '-t --target --prefix --root --cache-dir' },
  'pip download,pip wheel': { writes: '-d --dest -w --wheel-dir' },
  'venv,virtualenv,uv venv,uv init,cargo new,cargo init': { ...WRITE, valued: '-p --python --name --prompt' },
  pytest: { writes: '--basetemp --junitxml --junit-xml', text: '-k -m' },
  cargo: { writes: '--target-dir --root' },
  cmake: { writes: '-B --prefix' },
  javac: { writes: '-d' },

  'new-item': { ...WRITE, writes: '-path' },
  'set-content,add-content,out-file,tee-object,export-csv,export-clixml,start-transcript': {
    writes: '-path -literalpath -filepath',
    operands: 'first',
  },
  'copy-item,move-item': { writes: '-destination', operands: 'last' },
  'expand-archive,compress-archive': { writes: '-destinationpath', operands: 'last' },
  'invoke-webrequest,invoke-restmethod': { writes: '-outfile', operands: 'text' },
  'start-process': { writes: '-redirectstandardoutput -redirectstandarderror', operands: 'text' },
  'remove-item': REMOVE,
  'select-string': { text: '-pattern', operands: 'search' },
  'get-content,get-childitem,get-item,test-path,resolve-path,set-location,push-location,import-csv': {},
  'rename-item,invoke-item,clear-content,get-filehash,get-acl': {},
};

let usageByName: Map<string, Usage> | undefined;

export function usageOf(name: string): Usage | undefined {
  if (!usageByName) {
    usageByName = new Map();
    for (const [names, usage] of Object.entries(USAGES))
      for (const one of names.split(',')) usageByName.set(one, usage);
  }
  return usageByName.get(name);
}

/** Bash's builtins and the MSYS programs that come with Git for Windows. Its git and curl are native. */
const MSYS_PROGRAMS = new Set(
  `. : [ awk basename bash bunzip2 bzip2 cat cd chgrp chmod chown cmp comm cp cut dash dd df diff dirname dos2unix du
  egrep expr false fgrep file find gawk grep gunzip gzip head install less ln ls md5sum mkdir mkfifo mktemp mv nano nl
  od paste patch perl popd pushd read readlink realpath rm rmdir rsync scp sed sh sha1sum sha256sum sort source split
  ssh-add ssh-keygen stat tac tail tar tee test touch tr true truncate type uniq unix2dos unzip vi vim wc which xxd
  zcat zsh`.split(/\s+/),
);

/** Outside Git Bash these names belong to Windows. */
const WINDOWS_NAMESAKES = new Set(['cd', 'pushd', 'type', 'mkdir', 'rmdir', 'tar', 'find', 'sort', 'scp']);

/** Whether the program reads `/d/x` as `D:\x` by itself. Any that is not known to is taken for a native one. */
export function isMsysProgram({ program, shell }: Command): boolean {
  if (shell !== 'bash' && WINDOWS_NAMESAKES.has(program)) return false;
  return MSYS_PROGRAMS.has(program) || /\.(?:ba)?sh$/.test(program);
}
