// Finds the paths in Python, JavaScript, Ruby, PHP or Perl that is given on the command line. It follows calls and plain assignments
// by their tokens, which is enough to tell `open(p, 'w')` from `print(p)`; it is not a parser.
import type { Command, Word } from '../../shell/model.ts';
import { parseArguments, valuesOf } from '../../shell/options.ts';
import { type Access, isPython } from './arguments.ts';

export interface InlineCode {
  word: Word;
  language: keyof typeof OPTIONS;
  /** As opposed to standard input, which is never converted. */
  isArgument: boolean;
}

/** The options that give code, and the others that take a value. */
const OPTIONS = {
  python: ['-c', '-m -W -X'],
  javascript: ['-e --eval -p --print -pe', '-r --require --import --input-type'],
  ruby: ['-e', '-r -I'],
  php: ['-r', '-d'],
  perl: ['-e -E', '-I -M -m'],
} as const;

function languageOf(program: string): InlineCode['language'] | undefined {
  if (program === 'ruby' || program === 'php' || program === 'perl') return program;
  return isPython(program) ? 'python' : ['node', 'bun', 'tsx', 'ts-node'].includes(program) ? 'javascript' : undefined;
}

export function inlineCode({ program, args, stdin }: Command): InlineCode | undefined {
  const language = languageOf(program);
  if (!language) return undefined;
  const [codeOptions, others] = OPTIONS[language];
  const parsed = parseArguments(args, { valued: `${codeOptions} ${others}`, stopAtOperand: true });
  const [word] = valuesOf(parsed, codeOptions);
  if (word) return { word, language, isArgument: true };
  const runsStdin = (parsed.operands[0]?.value ?? '-') === '-' && valuesOf(parsed, '-m').length === 0;
  return stdin && runsStdin ? { word: stdin, language, isArgument: false } : undefined;
}

export interface PathLiteral {
  path: string;
  /** Where the path starts in the code. */
  offset: number;
  /** Undefined while it has reached no call that could open it. */
  access?: Access;
  /** It is a delete's whole argument, and not the start of a longer path. */
  isDeletedWhole?: boolean;
}

const STRING = String.raw`[rRbBfF]{0,2}(?<quote>"""|'''|["'\x60])`;
const TOKENS = {
  python: new RegExp(String.raw`#.*|${STRING}|[\w$]+|[=!<>]=+|\+=?|[(),.=;\n[\]]`, 'g'),
  javascript: new RegExp(String.raw`//.*|/\*|${STRING}|[\w$]+|[=!<>]=+|=>|\+=?|\|\||\?\?|[(),.=;\n[\]]`, 'g'),
};

const ROOTED = /^(?:\/[\w.-]+\/|[a-z]:[/\\]|(?:\/|\\\\)tmp(?:[/\\]|$)|(?:~|%\w+%)[/\\])/i;
const BUILDS_PATH = /^(?:|\w*Path|join|joinpath|resolve|abspath|normpath|normalize|dirname|str|String|with_\w+)$/;
const WRITES_FIRST =
  /^(?:(?:write|append|output)(?:File|Json)|mkdirs?|mkdir_p|file_put_contents|mkdtemp|makedirs|ensureDir|createWriteStream|savefig|savez?|screenshot|imwrite|to_(?:csv|json|excel|parquet|pickle|feather|hdf|html|markdown|netcdf|file)|extractall|make_archive|write_(?:csv|json|parquet|image|html)|save_pretrained|writeTextFile|toFile|pdf|FileHandler|RotatingFileHandler|mkstemp|NamedTemporaryFile|TemporaryDirectory|ExcelWriter|savetxt|savez_compressed|save)(?:Sync)?$/;
const WRITES_SECOND =
  /^(?:copy(?:2|file|File|tree)?|cp|move|rename|symlink|link|save|dump|urlretrieve|unpack_archive)(?:Sync)?$/;
const WRITES_RECEIVER = /^(?:write_text|write_bytes|mkdir|touch)$/;
const REMOVES = /^(?:rmtree|rm|rmSync|removeSync)$/;
/** Their first argument is a line for cmd, whatever shell started the code. */
const RUNS_SHELL = /^(?:os\.(?:system|popen)|subprocess\.\w+|\w*\.execSync)$/;
const SHELL_WRITE = /(?:> ?|\b(?:mkdir|md) (?:-p )?)(\/[^\s'"\\&|;]+)/g;
const RUNS_ELSEWHERE = /\b(?:ssh|wsl|bash|sh|docker|podman|kubectl|adb)\b/;
const REMOTE_CLIENT = /^s?ftp/i;
const TAKES_TEXT =
  /^(?:print|log|error|warn|info|write|write_text|append|push|replace|replaceAll|sub|match|search|compile|test|RegExp|split|starts[wW]ith|ends[wW]ith|includes|indexOf|find|count|[lr]?strip|removeprefix|stringify|dumps|repr|len|get|post|fetch|route|if|while|assert)$/;

const MOST_OPEN_CALLS = 256;

/** A call that is open, or the top level. */
interface OpenCall {
  name: string;
  receiver: PathLiteral | undefined;
  /** The first path in each argument so far. */
  args: (PathLiteral | undefined)[];
  opensForWriting?: boolean;
  /** As in `sftp.mkdir(…)`, whose paths are another machine's. */
  isRemote?: boolean;
  runsShell?: boolean;
  /** The variable that the current statement assigns. */
  assigns?: string | undefined;
}

/** The rooted paths that the code passes to some call that is not known to take text. */
export function pathLiterals({ word: { value: code }, language }: InlineCode): PathLiteral[] {
  if (language === 'perl') return writesMatching(PERL_WRITE, code, 0);
  const literals: PathLiteral[] = [];
  const variables = new Map<string, PathLiteral | undefined>();
  const outer: OpenCall[] = [];
  let call: OpenCall = { name: '', receiver: undefined, args: [undefined] };
  let previous = '';
  let beforeDot = '';
  let openLists = 0;
  let latest: PathLiteral | undefined;
  let receiver: PathLiteral | undefined;
  const hold = (held: PathLiteral | undefined): void => {
    const literal = held && startsPath(held, previous) ? held : undefined;
    latest = literal;
    call.args[call.args.length - 1] ??= literal;
    if (literal && call.assigns) variables.set(call.assigns, literal);
  };

  const tokens = new RegExp(language === 'javascript' ? TOKENS.javascript : TOKENS.python);
  for (let match = tokens.exec(code); match; match = tokens.exec(code)) {
    const [token] = match;
    const offset = tokens.lastIndex;
    if (token === '[' || token === ']') openLists = Math.max(0, openLists + (token === '[' ? 1 : -1));
    // A list may run over several lines, and its variable stands for the last path in it.
    if (token === '[' || token === ']' || (openLists > 0 && token === '\n')) continue;
    const closer = token === '/*' ? '*/' : match.groups?.quote;
    if (closer) {
      const end = endOfQuoted(code, offset, closer);
      const text = token === '/*' ? '' : code.slice(offset, end);
      tokens.lastIndex = end + closer.length;
      if (/^(?:[wax][bt+]{0,2}(?::\w+)?|r[bt]?\+b?)$/.test(text)) call.opensForWriting = true;
      const isDeletedWhole =
        previous === '(' && REMOVES.test(call.name) && ',)'.includes(code.charAt(tokens.lastIndex));
      const literal = ROOTED.test(text) && !text.includes('\n') ? { path: text, offset, isDeletedWhole } : undefined;
      if (literal) literals.push(literal);
      if (call.runsShell && previous === '(') for (const write of shellWrites(text, offset)) literals.push(write);
      hold(literal ?? variables.get(/^\$?\{(\w+)\}/.exec(text)?.[1] ?? ''));
    } else if (token === '(') {
      if (outer.length < MOST_OPEN_CALLS) outer.push(call);
      call = {
        name: beforeDot === 'File' && previous === 'write' ? 'writeFile' : /^[\w$]+$/.test(previous) ? previous : '',
        receiver,
        args: [undefined],
        isRemote: REMOTE_CLIENT.test(beforeDot),
        runsShell: RUNS_SHELL.test(`${beforeDot.replace(')', '')}.${previous}`),
      };
    } else if (token === ')') {
      const closed = call;
      call = outer.pop() ?? call;
      hold(finishCall(closed));
    } else if (token === ',') {
      call.args.push(undefined);
      if (openLists === 0) call.assigns = undefined;
    } else if (token === '=' || token === ';' || token === '\n') {
      call.assigns = token === '=' && outer.length === 0 ? previous : undefined;
      if (call.assigns) variables.delete(call.assigns);
    } else if (
      (token === 'in' || token === 'of') &&
      /(?:for|const|let|var) +[\w$]+ +\w\w$/.test(code.slice(Math.max(0, offset - 60), offset))
    ) {
      call.assigns = previous;
      variables.delete(previous);
    } else if (token === '.') {
      receiver = latest;
      beforeDot = previous;
    } else if (/^O_(?:CREAT|WRONLY|RDWR)$/.test(token)) {
      call.opensForWriting = true;
    } else if (previous !== '.') {
      hold(variables.get(token));
    }
    if (token !== '.' && previous !== '.') {
      receiver = undefined;
      beforeDot = '';
    }
    previous = token;
  }
  return literals.filter(({ access }) => access);
}

/** Perl has too many ways to quote for its tokens to be followed: `">/a"`, `q{>/a}`, `'>', '/a'` and `mkdir "/a"`. */
const PERL_WRITE = /(?:\bopen\b[^;\n]{0,80}?['"{(]>>?(?:['"}], *['"])? ?|\bmkdir[ (]['"])(\/[\w./-]+)/g;

function shellWrites(line: string, offset: number): PathLiteral[] {
  return RUNS_ELSEWHERE.test(line) ? [] : writesMatching(SHELL_WRITE, line, offset);
}

/** The pattern's one group is the path, and ends the match. */
function writesMatching(pattern: RegExp, text: string, offset: number): PathLiteral[] {
  return [...text.matchAll(pattern)].map(({ 0: whole, 1: path = '', index }) => {
    return { path, offset: offset + index + whole.length - path.length, access: 'write' };
  });
}

/** `root + '/tmp'` only ends a path, and the `'/tmp'` in `process.env.TEMP || '/tmp'` is for another OS. */
function startsPath({ path }: PathLiteral, tokenBefore: string): boolean {
  return !tokenBefore.startsWith('+') && !(path === '/tmp' && /^(?:\|\||\?\?|or|else)$/.test(tokenBefore));
}

function endOfQuoted(code: string, start: number, closer: string): number {
  const endsWithLine = closer === '"' || closer === "'";
  let index = start;
  while (index < code.length && !code.startsWith(closer, index) && !(endsWithLine && code[index] === '\n')) {
    index += code[index] === '\\' ? 2 : 1;
  }
  return index;
}

/** Marks the paths that the call uses, and returns the one that it evaluates to. */
function finishCall({ name, receiver, args, opensForWriting, isRemote }: OpenCall): PathLiteral | undefined {
  if (isRemote) return undefined;
  const [first, second] = args;
  if (BUILDS_PATH.test(name)) return receiver ?? first;
  const opens = opensForWriting && /^(?:f?open|openSync|ZipFile)$/.test(name);
  if (receiver && (opens || WRITES_RECEIVER.test(name))) receiver.access = 'write';
  if (TAKES_TEXT.test(name)) return undefined;
  if (first && REMOVES.test(name)) first.access = 'remove';
  if (first && (opens || WRITES_FIRST.test(name))) first.access = 'write';
  if (second && WRITES_SECOND.test(name)) second.access = 'write';
  for (const literal of WRITES_FIRST.test(name) ? [] : [receiver, ...args]) if (literal) literal.access ??= 'read';
  return undefined;
}
