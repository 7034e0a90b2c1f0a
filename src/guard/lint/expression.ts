// As much of GitHub Actions' expression language as it takes to tell where and whether a step runs.

/** What `runner` and `matrix` hold. Everything else is known only when the workflow runs. */
export type KnownContexts = Record<string, unknown>;

const TOKEN = /'(?:[^']|'')*'|[\w.-]+|==|!=|&&|\|\||\S/g;
const MOST_TOKENS = 500;

const TEXT_TESTS: Partial<Record<string, (text: string, part: string) => boolean>> = {
  contains: (text, part) => text.includes(part),
  startswith: (text, part) => text.startsWith(part),
  endswith: (text, part) => text.endsWith(part),
};

/** A setting that may hold `${{ }}`. Undefined when its value cannot be known. */
export function expand(setting: unknown, contexts: KnownContexts): unknown {
  if (typeof setting !== 'string') return setting;
  const pieces = setting.split(/\$\{\{|\}\}/);
  const values = pieces.map((piece, index) => (index % 2 === 1 ? evaluate(piece, contexts) : piece));
  if (pieces.length === 3 && !pieces[0]?.trim() && !pieces[2]?.trim()) return values[1];
  return values.includes(undefined) ? undefined : values.join('');
}

/** False only when an `if:` is sure to be. */
export function mayHold(condition: unknown, contexts: KnownContexts): boolean {
  const isBare = typeof condition === 'string' && !condition.includes('${{');
  const value = isBare ? evaluate(condition, contexts) : expand(condition, contexts);
  return value === undefined || Boolean(value);
}

function evaluate(expression: string, contexts: KnownContexts): unknown {
  const tokens = expression.match(TOKEN) ?? [];
  let position = 0;
  const takes = (token: string): boolean => tokens[position] === token && ++position > 0;

  function either(): unknown {
    const left = both();
    if (!takes('||')) return left;
    const right = either();
    return left === undefined ? undefined : left || right;
  }

  function both(): unknown {
    const left = comparison();
    if (!takes('&&')) return left;
    const right = both();
    // Whatever the left is, the whole cannot be true.
    if (left === undefined) return right === false ? false : undefined;
    return left && right;
  }

  function comparison(): unknown {
    const left = operand();
    const wantsEqual = takes('==');
    if (!wantsEqual && !takes('!=')) return left;
    const [one, other] = [left, operand()].map(comparable);
    return one === undefined || other === undefined ? undefined : (one === other) === wantsEqual;
  }

  function operand(): unknown {
    if (takes('!')) {
      const negated = operand();
      return negated === undefined ? undefined : !negated;
    }
    if (takes('(')) return listed()[0];
    const token = tokens[position++] ?? '';
    if (token.startsWith("'")) return token.slice(1, -1).replaceAll("''", "'");
    if (token === 'true' || token === 'false') return token === 'true';
    if (!takes('(')) return token.split('.').reduce<unknown>(propertyOf, contexts);
    const [text, part] = listed().map(comparable);
    return text === undefined || part === undefined ? undefined : TEXT_TESTS[token.toLowerCase()]?.(text, part);
  }

  /** The values up to the closing bracket. */
  function listed(): unknown[] {
    const values: unknown[] = [];
    while (position < tokens.length && !takes(')')) if (!takes(',')) values.push(either());
    return values;
  }

  const value = tokens.length <= MOST_TOKENS ? either() : undefined;
  return position === tokens.length ? value : undefined;
}

function propertyOf(holder: unknown, name: string): unknown {
  return Object.entries(holder ?? {}).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
}

/** GitHub compares text without regard to case. */
function comparable(value: unknown): string | undefined {
  const isPlain = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  return isPlain && !String(value).includes('${{') ? String(value).toLowerCase() : undefined;
}
