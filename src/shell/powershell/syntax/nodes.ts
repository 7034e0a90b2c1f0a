// PowerShell's syntax, kept only as far as it decides which commands run and with which words.
import type { Span } from '../../model.ts';

/** A bare word, a number, a quoted string or a here-string. */
export interface Text {
  kind: 'text';
  span: Span;
  quoting: 'bare' | 'quoted' | 'here-string';
  /** Literal pieces, with their escapes resolved, and the variables and subexpressions between them. */
  parts: (string | Node)[];
}

export interface VariableUse {
  kind: 'variable';
  span: Span;
  /** In lower case, with its scope or drive: `env:temp`. */
  name: string;
  /** Written `@name`. */
  isSplat: boolean;
}

/** `-Name:value`. A `-Name` with no colon is a bare word. */
export interface Parameter {
  kind: 'parameter';
  span: Span;
  name: Text;
  value: Node;
}

/** Statements: `{ }` holds them as a value, and `( )`, `$( )` and `@( )` run them at once. */
export interface Enclosed {
  kind: 'block' | 'group';
  span: Span;
  body: Node[];
}

/** Items between commas, the stages of a pipeline, or the entries of `@{ }` or `param( )`. */
export interface Sequence {
  kind: 'list' | 'pipeline' | 'table' | 'parameters';
  span: Span;
  items: Node[];
}

/** `[IO.File]`, or an attribute with its arguments. */
export interface TypeName {
  kind: 'type';
  span: Span;
  /** In lower case. */
  name: string;
  args: Node[];
}

/** A chain of `.member`, `::member`, `.method(args)` and `[index]`. */
export interface MemberAccess {
  kind: 'access';
  span: Span;
  target: Node;
  steps: { member: Node; args?: Node[] | undefined }[];
}

/** Operands joined by binary operators, or one operand with unary ones. Precedence is not kept. */
export interface Operation {
  kind: 'operation';
  span: Span;
  /** In lower case. A unary one is marked by `prefix` or `postfix`, and a cast is `prefix[string]`. */
  operators: string[];
  operands: Node[];
}

/** Also an entry of a table, a parameter with its default, and the `in` of a `foreach`. */
export interface Assignment {
  kind: 'assignment';
  span: Span;
  target: Node;
  operator: string;
  value: Node;
}

export interface Call {
  kind: 'call';
  span: Span;
  operator: '&' | '.' | undefined;
  name: Node;
  args: Node[];
  redirects: Redirection[];
}

export interface Redirection {
  span: Span;
  isStdout: boolean;
  target: Node;
}

/** An expression whose value goes to a file: `'text' > a.txt`. */
export interface Redirected {
  kind: 'redirected';
  span: Span;
  source: Node;
  redirects: Redirection[];
}

/** A statement such as `if` or `try`, or a chain of `&&`: its conditions and its blocks, in order. */
export interface Control {
  kind: 'control';
  span: Span;
  keyword: string;
  parts: Node[];
}

export interface FunctionDefinition {
  kind: 'function';
  span: Span;
  /** In lower case, without its scope. */
  name: string;
  /** Starts with its parameters, wherever they were written. */
  body: Enclosed;
}

export type Node =
  | Text
  | VariableUse
  | Parameter
  | Enclosed
  | Sequence
  | TypeName
  | MemberAccess
  | Operation
  | Assignment
  | Call
  | Redirected
  | Control
  | FunctionDefinition;

/** The value of a word or string that substitutes nothing. */
export function literalOf(node: Node): string | undefined {
  return node.kind === 'text' && node.parts.every((part) => typeof part === 'string') ? node.parts.join('') : undefined;
}
