// The state of one PowerShell process as its script is walked.
import type { WindowsPath } from '../../paths/windows-path.ts';
import { COST } from '../budget.ts';
import type { Flag, Reader, Script, Span, Surroundings, Variables } from '../model.ts';
import type { Truth } from '../platform.ts';
import { WATCHED_VARIABLES, withVariable } from '../variables.ts';
import { leavesOnWindows } from './platform.ts';
import type { Enclosed, Node } from './syntax/nodes.ts';
import { parseScript } from './syntax/parse.ts';
import { NOTHING, storedBy, stringAt, textOf, unknownAt, type Value } from './values.ts';

/**
 * Every block is read once where it is written, so no command depends on this allowance. Reading one again, for a
 * function call or a turn of a loop, only adds the values of its variables.
 */
const MAX_REPLAYED_CHARACTERS = 256 * 1024;
const MAX_REPLAYED_CALL_DEPTH = 4;

const SCOPE_MODIFIER = /^(?:global|script|local|private|using|variable):/;

const PRESETS = new Map([
  ['true', 'true'],
  ['false', 'false'],
  ['env:systemdrive', 'C:'],
]);

interface Overwritten {
  scope: Map<string, Value>;
  name: string;
  value: Value | undefined;
}

export type Evaluator = (node: Node, session: Session, input?: Value) => Value;

export class Session implements Surroundings {
  env: Variables;
  cwd: WindowsPath | undefined;
  openHereStrings = 0;
  readonly reader: Reader;
  readonly functions = new Map<string, Enclosed>();
  readonly aliases = new Map<string, string>();
  readonly pushedLocations: (WindowsPath | undefined)[] = [];
  private readonly evaluator: Evaluator;
  private readonly globals = new Map<string, Value>();
  /** Innermost last. */
  private readonly scopes = [this.globals];
  private readonly runningFunctions = new Set<Enclosed>();
  private replayAllowance = MAX_REPLAYED_CHARACTERS;
  private openBranches = 0;
  /** What the current branch for another system has assigned over. */
  private forgotten: Overwritten[] | undefined;

  constructor({ env, cwd }: Script, reader: Reader, evaluator: Evaluator) {
    this.env = env;
    this.cwd = cwd;
    this.reader = reader;
    this.evaluator = evaluator;
  }

  /** Reports the commands in `node`, and returns its value. */
  evaluate(node: Node, input?: Value): Value {
    this.reader.spend(COST.token);
    return this.evaluator(node, this, input);
  }

  runScript(script: Script): void {
    let hasLeft = false;
    for (const statement of parseScript(script, this.reader)) {
      this.branch(!hasLeft, () => this.evaluate(statement));
      hasLeft ||= leavesOnWindows(statement);
    }
  }

  run(statements: readonly Node[]): Value[] {
    let hasLeft = false;
    const runOne = (statement: Node): Value => {
      const value = this.branch(!hasLeft, () => this.evaluate(statement));
      hasLeft ||= leavesOnWindows(statement);
      return value;
    };
    return this.reader.nested(() => statements.map(runOne));
  }

  /** Walks code that Windows may not reach. What it sets there is forgotten. */
  branch(isTaken: Truth, walk: () => Value): Value {
    if (isTaken !== false || !this.reader.isOnWindows) return walk();
    const { env, cwd, forgotten: outer } = this;
    const forgotten: Overwritten[] = [];
    this.forgotten = forgotten;
    this.reader.forOtherSystem(walk);
    for (const { scope, name, value } of forgotten.reverse()) {
      if (value) scope.set(name, value);
      else scope.delete(name);
    }
    [this.env, this.cwd, this.forgotten] = [env, cwd, outer];
    return NOTHING;
  }

  /** `name` is in lower case, with any scope or drive. */
  lookUp(name: string, span: Span): Value {
    const key = name.replace(SCOPE_MODIFIER, '');
    if (key === 'null') return NOTHING;
    if (key === 'home') return this.reader.home ? stringAt(span, this.reader.home) : unknownAt(span);
    const stored = this.scopes.findLast((scope) => scope.has(key))?.get(key);
    if (stored) return stored;
    const variable = key.startsWith('env:') ? key.slice('env:'.length).toUpperCase() : '';
    const isHome = key === 'env:userprofile';
    const preset =
      key === 'pwd'
        ? this.cwd
        : isHome
          ? (this.env.get('USERPROFILE')?.value ?? this.reader.home)
          : (PRESETS.get(key) ?? this.env.get(variable)?.value);
    if (preset !== undefined) return stringAt(span, preset);
    // Knowing that it was unset lets `$env:NAME = $saved` clear it again.
    if (WATCHED_VARIABLES.has(variable)) return NOTHING;
    // A function's body is also read where it is defined, before its callers have set anything.
    const isUnset = !name.includes(':') && this.scopes.length === 1;
    return { items: unknownAt(span).items.map((item) => (isUnset ? { ...item, unset: [name] } : item)) };
  }

  /** A stored value at the place where it is used. Each use is charged, since a short text can repeat a long value. */
  substitute(value: Value, { start, end, text }: Span): Value {
    this.reader.spend(value.items.reduce((total, item) => total + item.value.length + COST.token, 0));
    return { ...value, items: value.items.map((item) => ({ ...item, start, end, text, expands: true })) };
  }

  assign(name: string, value: Value, statement: Span): void {
    const key = name.replace(SCOPE_MODIFIER, '');
    // $HOME is read-only. The assignment fails, and the script goes on with the user's folder in it.
    if (key === 'home') return;
    const isEnvironment = name.startsWith('env:');
    if (isEnvironment) {
      const variable = value.items[0] && { value: textOf(value), scope: 'shell' as const, setBy: statement };
      this.env = withVariable(this.env, name.slice('env:'.length).toUpperCase(), variable);
    }
    const scope =
      isEnvironment || /^(?:global|script):/.test(name) ? this.globals : (this.scopes.at(-1) ?? this.globals);
    const isUncertain = value.isUncertain || this.openBranches > 0;
    this.forgotten?.push({ scope, name: key, value: scope.get(key) });
    scope.set(key, { ...storedBy(statement, value), isUncertain });
  }

  /** Flags a call whose program or code is `computed`, even where its value can be told and followed. */
  flagComputed(flag: Flag, call: Span, computed: Value, isFollowed: boolean): void {
    // A rule looks in this text for what the call might do, so it includes the assignments that lead up to it.
    const exported = isFollowed ? [] : [...this.env.values()].flatMap(({ setBy }) => setBy ?? []);
    const origins = [...exported, ...(computed.items[0]?.origins ?? [])];
    const span = { ...call, text: [...origins, call].map(({ text }) => text).join('; ') };
    const runsAnything = !isFollowed || computed.isUncertain;
    this.reader.flag(flag, span, runsAnything);
    if (this.openHereStrings > 0) this.reader.flag('herestring-subexpr', span, runsAnything);
  }

  /** Walks code that may not run. An environment variable counts as set if it is set either way. */
  maybe<Result>(walk: () => Result): Result {
    const before = this.env;
    this.openBranches++;
    const result = walk();
    this.openBranches--;
    if (this.env !== before) this.env = new Map([...before, ...this.env]);
    return result;
  }

  /** Walks a function's body in a scope of its own, unless it is calling itself. */
  inFunction(body: Enclosed, walk: () => void): void {
    if (this.runningFunctions.has(body)) return;
    this.runningFunctions.add(body);
    this.scopes.push(new Map());
    walk();
    this.scopes.pop();
    this.runningFunctions.delete(body);
  }

  /** Whether the allowance covers reading `span` this many more times. If so, that is deducted. */
  mayReplay(span: Span, times = 1): boolean {
    const cost = span.text.length * times;
    if (cost > this.replayAllowance || this.scopes.length > MAX_REPLAYED_CALL_DEPTH) return false;
    this.replayAllowance -= cost;
    return true;
  }
}
