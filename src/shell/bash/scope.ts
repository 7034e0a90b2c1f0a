import type { WindowsPath } from '../../paths/windows-path.ts';
import {
  type BashOptions,
  type Script,
  type Span,
  type Surroundings,
  UNKNOWN,
  type Variable,
  type Variables,
  type Word,
} from '../model.ts';
import { withVariable } from '../variables.ts';

/** What is known of a piece of text: a word without its place in the source. */
export type BashValue = Omit<Word, keyof Span>;

export const UNKNOWN_VALUE: BashValue = { value: UNKNOWN, expands: true };

export interface Binding {
  /** A plain variable has one, and one that was exported but never assigned has none. */
  elements: readonly BashValue[];
  /** How it came to be exported, if it is. */
  exported?: Omit<Variable, 'value'> | undefined;
}

type Saved = Map<string, Binding | undefined>;

/** The state of one running Bash. Changes are undone from a log, so that a subshell costs only what it changes. */
export class BashScope implements Surroundings {
  env: Variables = new Map();
  cwd: WindowsPath | undefined;
  /** `$1` onwards, when they are known. */
  positional: readonly BashValue[] | undefined;
  options: BashOptions;

  readonly #bindings = new Map<string, Binding | undefined>();
  #beforeSubshell: Saved | undefined;
  #beforeCall: Saved | undefined;

  constructor({ env, cwd, options = {} }: Script, positional: readonly BashValue[] | undefined) {
    for (const [name, variable] of env) this.#bindings.set(name, { elements: [variable], exported: variable });
    this.env = env;
    this.cwd = cwd;
    this.positional = positional;
    this.options = options;
  }

  get(name: string): Binding | undefined {
    return this.#bindings.get(name);
  }

  set(name: string, binding: Binding | undefined): void {
    this.#save(this.#beforeSubshell, name);
    this.#bindings.set(name, binding);
    const [first] = binding?.elements ?? [];
    this.env = withVariable(this.env, name, first && binding?.exported && { ...binding.exported, value: first.value });
  }

  /** Outside a function this does nothing. */
  makeLocal(name: string): void {
    this.#save(this.#beforeCall, name);
  }

  inSubshell<Result>(run: () => Result): Result {
    const { env, cwd, positional, options } = this;
    const outer = [this.#beforeSubshell, this.#beforeCall];
    const saved: Saved = new Map();
    [this.#beforeSubshell, this.#beforeCall] = [saved, undefined];
    const result = run();
    for (const [name, binding] of saved) this.#bindings.set(name, binding);
    [this.#beforeSubshell, this.#beforeCall] = outer;
    Object.assign(this, { env, cwd, positional, options });
    return result;
  }

  inCall(args: readonly BashValue[] | undefined, run: () => void): void {
    const { positional } = this;
    const outer = this.#beforeCall;
    const saved: Saved = new Map();
    [this.#beforeCall, this.positional] = [saved, args];
    run();
    [this.#beforeCall, this.positional] = [outer, positional];
    for (const [name, binding] of saved) this.set(name, binding);
  }

  #save(saved: Saved | undefined, name: string): void {
    if (saved && !saved.has(name)) saved.set(name, this.#bindings.get(name));
  }
}
