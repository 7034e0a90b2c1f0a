// The arguments that look like this machine's paths to Git Bash, but are switches or belong to another system.
import { cmdSwitchIndex } from '../../shell/child-shells.ts';
import type { Command, Word } from '../../shell/model.ts';
import { isMsysProgram, usageOf } from './programs.ts';
import { switchLetters } from './switches.ts';

const WINDOWS_PROGRAMS = ` attrib bcdedit cacls certutil chkdsk choice cipher cl cmd cmdkey compact csc cscript devenv
  diskpart dism dotnet driverquery dumpbin editbin explorer fc findstr forfiles fsutil getmac gpresult gpupdate icacls
  ipconfig iscc logman makeappx makensis manage-bde mode msbuild msiexec mstsc net nltest nmake pnputil powercfg query
  quser reg regedit regsvr32 robocopy runas sc schtasks setx sfc shutdown signtool sqlpackage subst systeminfo takeown
  taskkill tasklist tree tzutil vstest.console wevtutil where whoami wmic wscript wusa xcopy `;

/** Whether it takes a slash for the start of a switch. */
export function isWindowsProgram(program: string): boolean {
  return WINDOWS_PROGRAMS.includes(` ${program} `) || WINDOWS_PROGRAMS.includes(` ${program}\n`);
}

/** The folders that Git Bash really has at its root. */
export const OWN_FOLDER = /^\/(?:tmp|dev|usr|bin|etc|home|proc|mingw64)(?:\/|$)/;

/** The `/F`, `/p:Name=value` or doubled `//F` among the arguments of a Windows program. */
export function switchesOf(command: Command, isMounted: (letter: string) => boolean): Word[] {
  const { program, name, args } = command;
  const slashed = args.filter(({ value }) => /^\/\/?[a-z]/i.test(value) && !OWN_FOLDER.test(value));
  if (slashed.length === 0 || isMsysProgram(command)) return [];
  if (!isWindowsProgram(program)) {
    if (usageOf(program)) return [];
    // Of a program that is not known, only what could not be a path.
    const shape = /\.(?:exe|bat|cmd)$/i.test(name.value) ? /^\/(?:[a-z]:\w|[A-Z]{2,}(?:=|$)|S$)/ : /^\/[a-z]:\w+=/;
    return slashed.filter(({ value }) => shape.test(value));
  }
  // cmd's own /c is silent-cmd's. With none, cmd runs nothing either way.
  const own = new Set(program === 'cmd' ? args.slice(0, cmdSwitchIndex(command) + 1) : []);
  return slashed.filter((word) => {
    const { value } = word;
    const [first, second] = switchLetters(value);
    if (own.has(word) && !value.startsWith('//')) return false;
    if (first && second) return !isMounted(first.toUpperCase());
    // GNU tree takes folders, and Windows' own has only one-letter switches.
    return program === 'tree' ? first !== undefined : /^\/\/?[\w+-]+(?:[:=,]|$)/.test(value);
  });
}

const AGENT_PROGRAM = /^(?:claude|codex|copilot|gemini|opencode)$/;

/** A prompt or a comment that starts with a slash command, as in `claude -p "/review it"`. */
export function slashCommandsOf({ program, args }: Command): Word[] {
  const isAgent = AGENT_PROGRAM.test(program);
  if (!isAgent && program !== 'gh') return [];
  return args.filter(({ value }, index) => {
    const before = args[index - 1]?.value ?? '';
    const isText = isAgent ? /^(?:-p|--print|--prompt|exec|run|)$/.test(before) : /^(?:-b|--body)$/.test(before);
    return isText && /^\/[a-z][\w-]+(?: |$)/i.test(value) && !OWN_FOLDER.test(value);
  });
}

const CONTAINER_PROGRAM = /^(?:docker|docker-compose|podman|nerdctl|kubectl|oc|minikube|multipass|adb|wsl|plink)$/;
const RUNS_THERE = /^(?:run|exec|debug|ssh|shell|exec-out)$/;
const HOST_OPTION = /^--(?:env-file|label-file|cidfile|kubeconfig)(?:=|$)/;
/** `docker compose -f /tmp/a.yml exec` names a file here, and `exec web tail -f /var/log/a` one there. */
const HOST_OPTION_BEFORE_VERB = /^(?:-f|--(?:file|config|project-directory))(?:=|$)/;
const WEB_PROGRAM = /^(?:aws|az|gcloud|helm)$/;
const URL_PATH_OPTION = /^(?:-subj|--base-href|--deploy-url|--public-url|--public-path|--base-url)(?:=|$)/;

/** Whose path an argument would be, if Git Bash converts it. Undefined for this machine's own. */
export function foreignOwner(
  command: Command,
  isMounted: (letter: string) => boolean,
): (word: Word, path: string, before: Word | undefined) => string | undefined {
  const { program, args } = command;
  const verbs = args.slice(0, 12).map(({ value }) => value);
  const isContainer = CONTAINER_PROGRAM.test(program);
  // `kubectl create` and `docker secret create` take files from here.
  const createsContainer = /^(?:docker|podman|nerdctl)$/.test(program) && verbs[0] === 'create';
  const runsThere =
    isContainer && (createsContainer || /^(?:wsl|plink)$/.test(program) || verbs.some((verb) => RUNS_THERE.test(verb)));
  const copiesThere = isContainer && verbs.some((verb) => /^(?:cp|push|pull)$/.test(verb));
  const callsApi = WEB_PROGRAM.test(program) || (/^(?:gh|glab)$/.test(program) && verbs[0] === 'api');
  const system =
    program === 'adb' ? 'the device' : /^(?:wsl|plink)$/.test(program) ? 'the other system' : 'the container';

  const verb = args.slice(0, 12).find(({ value }) => RUNS_THERE.test(value));

  return ({ value, start }, path, before) => {
    const follows = (option: RegExp): boolean =>
      option.test(value) || (!before?.value.includes('=') && option.test(before?.value ?? ''));
    if (follows(URL_PATH_OPTION) && !isMsysProgram(command)) return program;
    const isBeforeVerb = verb ? start < verb.start : !runsThere;
    const namesHostFile = follows(HOST_OPTION) || (isBeforeVerb && follows(HOST_OPTION_BEFORE_VERB));
    if (path.startsWith('//') || (isContainer && namesHostFile)) return undefined;
    if (isContainer && path.includes(':/')) return runsThere || copiesThere ? system : undefined;
    const letter = /^\/([a-z])(?:\/|$)/i.exec(path)?.[1];
    if (!path.startsWith('/') || (letter && isMounted(letter.toUpperCase()))) return undefined;
    if (runsThere) return system;
    if (OWN_FOLDER.test(path)) return undefined;
    return callsApi ? 'the service' : copiesThere && program === 'adb' ? system : undefined;
  };
}

/** Git Bash's /tmp holds the user's files, and a volume's source, as in `/src:/app`, is on this machine. */
const LOCAL_SOURCE = /(?:^|=)\/(?:tmp(?![\w.-])|(?![a-z]\/|var\/run\/)[^:]{0,300}:\/)|\b(?:source|src)=\//i;

/** Whether one of the words that `foreignOwner` picked might name a file here after all, and so needs converting. */
export function mayBeLocal(words: readonly Word[], { program, args }: Command): boolean {
  const verbs = args.slice(0, 4).map(({ value }) => value);
  if (WEB_PROGRAM.test(program) || program === 'gh') {
    // A service's names follow an option such as --name, and files stand alone or follow one such as --file.
    const namesFile = (option = ''): boolean =>
      !option.startsWith('-') || /file|dir|dest|out|in(?:put)?$|body|source|values|^-[a-z]$/.test(option);
    return !verbs.includes('logs') && words.slice(0, 20).some((word) => namesFile(args[args.indexOf(word) - 1]?.value));
  }
  if (verbs.includes('exec') || verbs.includes('shell')) return false;
  // Of the two sides of a copy or an import, one is here.
  if (verbs.some((verb) => /^--(?:import|export|install|mount)/.test(verb) && program === 'wsl')) return true;
  if (words.length > 1 && verbs.some((verb) => /^(?:push|pull|cp)$/.test(verb))) return true;
  return words.some(({ value }) => LOCAL_SOURCE.test(value));
}
