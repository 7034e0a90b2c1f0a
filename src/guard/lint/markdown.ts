// The fenced shell blocks of a Markdown page. An agent that reads one as its instructions runs them as they stand.
import { type Shell, UNKNOWN } from '../../shell/model.ts';
import { Lines } from './lines.ts';
import type { Passage } from './passage.ts';

const OPENING_FENCE = /^([\s>]*(?:(?:[-*+]|\d+[.)]) +)?)(`{3,}(?!.*`)|~{3,})\s*([\w-]*)/;
const BASH_LANGUAGE = /^(?:(?:git-?)?bash|z?sh|shell(?:-?session|script)?|console)$/i;
const POWERSHELL_LANGUAGE = /^(?:powershell|pwsh|posh|ps1?)$/i;
const PROMPTS: Record<Shell, RegExp> = { bash: /^\s*\$ /, powershell: /^\s*PS(?: [^>]*)?> / };

/** `<branch name>`, which a shell would take for two redirects. */
const PLACEHOLDER = /(?<!<)<[a-z][\w.|-]*(?: [a-z][\w-]*){0,3}>/gi;

interface Line {
  text: string;
  offset: number;
}

export function markdownPassages(page: string): Passage[] {
  const blocks: { language: string; lines: Line[] }[] = [];
  let open: { fence: string; margin: RegExp; lines: Line[] } | undefined;
  let offset = 0;
  for (const text of page.split('\n')) {
    if (open) {
      const bare = text.replace(open.margin, '');
      if (bare.trim().startsWith(open.fence) && /^\s*(?:`+|~+)\s*$/.test(bare)) open = undefined;
      else open.lines.push({ text: bare, offset: offset + text.length - bare.length });
    } else {
      const [, margin = '', fence, language = ''] = OPENING_FENCE.exec(text) ?? [];
      const marginCharacter = margin.includes('>') ? '[\\s>]' : '\\s';
      open = fence ? { fence, margin: new RegExp(`^${marginCharacter}{0,${margin.length}}`), lines: [] } : undefined;
      if (open) blocks.push({ language, lines: open.lines });
    }
    offset += text.length + 1;
  }
  return blocks.flatMap(({ language, lines }) => passageOf(language, lines) ?? []);
}

function passageOf(language: string, block: Line[]): Passage | undefined {
  const isBash = BASH_LANGUAGE.test(language);
  if (!isBash && !POWERSHELL_LANGUAGE.test(language)) return undefined;
  const shell = isBash && !block.some(({ text }) => PROMPTS.powershell.test(text)) ? 'bash' : 'powershell';
  const isSession = /console|session/i.test(language) || block.some(({ text }) => PROMPTS[shell].test(text));
  const lines = isSession ? typedLines(block, PROMPTS[shell]) : block;

  const joined = new Lines(lines.map(({ text }) => text).join('\n'));
  return {
    shell,
    text: joined.text,
    code: joined.text.replace(PLACEHOLDER, (placeholder) => UNKNOWN.repeat(placeholder.length)),
    offsetInFile(offset) {
      const { line, column } = joined.positionOf(offset);
      return (lines[line - 1]?.offset ?? 0) + column - 1;
    },
  };
}

/** In a recorded session, only what follows a prompt is a command. The rest is its output. */
function typedLines(lines: Line[], prompt: RegExp): Line[] {
  let continues = false;
  return lines.flatMap(({ text, offset }) => {
    const width = continues ? 0 : prompt.exec(text)?.[0].length;
    if (width === undefined) return [];
    continues = /[\\`|]$/.test(text);
    return { text: text.slice(width), offset: offset + width };
  });
}
