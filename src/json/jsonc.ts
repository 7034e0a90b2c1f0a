import { parse, type ParseError, printParseErrorCode, visit } from 'jsonc-parser';

/** JSON with comments and trailing commas. Text with no value gives undefined; an error names its line. */
export function parseJsonc(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return parseWithComments(text);
  }
}

function parseWithComments(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value;
  const line = text.slice(0, first.offset).split('\n').length;
  const problem = printParseErrorCode(first.error);
  const advice =
    problem.startsWith('InvalidEscape') || problem === 'InvalidUnicode' ? '; write a backslash as \\\\' : '';
  throw new Error(`line ${line} is not valid JSON (${problem}${advice})`);
}

/** The line of the first trailing comma or, unless they are allowed, comment. */
export function firstLooseLine(text: string, allowsComments: boolean): number | undefined {
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: !allowsComments, allowEmptyContent: true });
  return errors[0] && text.slice(0, errors[0].offset).split('\n').length;
}

/** The first key that is given twice, anywhere or below one at the top. Readers disagree on which of the two counts. */
export function repeatedKey(text: string, topLevelKey?: string): string | undefined {
  const seen = new Set<string>();
  let repeated: string | undefined;
  visit(text, {
    onObjectProperty(key, _offset, _length, _line, _column, parentPath) {
      const path = [...parentPath(), key];
      if (path[0] === (topLevelKey ?? path[0]) && seen.has(JSON.stringify(path))) repeated ??= path.join('.');
      seen.add(JSON.stringify(path));
    },
  });
  return repeated;
}
