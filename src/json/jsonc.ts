import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';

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
