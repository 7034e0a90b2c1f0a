// The texts that the scanner is checked on.
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { readCorpus } from '../../src/trace/records/corpus.ts';
import { diskReader } from '../../src/host/file-system.ts';
import { decodeText } from '../../src/host/text-file.ts';

const SEED = Number(process.env.ORACLE_SEED ?? 1);

export function corpusCommands(): string[] {
  return readCorpus('test/corpus/powershell.jsonl', diskReader).map(({ text }) => text);
}

/** The scripts and modules that are installed with this `pwsh`. */
export function shippedScripts(pwsh: string): string[] {
  const home = join(dirname(realpathSync(pwsh)), '..', 'powershell');
  const files = readdirSync(home, { recursive: true, encoding: 'utf8' }).filter((file) => /\.psm?1$/.test(file));
  return files.sort().map((file) => decodeText(readFileSync(join(home, file))));
}

const PUNCTUATION = `' " ‘ ’ “ ” \` # <# #> @ $ ( ) $( @( @{ { } [ ] ; , . .. : :: | & && || = + - – -- --% ! ? * / \\ > 2> <`;
const FRAGMENTS = [
  ...PUNCTUATION.split(' '),
  ...' ,\t,\u00a0,\n,\r,\r\n,`\n'.split(','),
  "@'\n",
  "\n'@",
  '@"\n',
  '\n"@',
  '$x',
  '1',
  '-a:',
  ' git ',
  '(git)',
];

/** Each is a command with up to three edits: a cut, a fragment of syntax put in, or another command put in. */
export function mutations(commands: string[], count: number): string[] {
  const command = fc.constantFrom(...commands);
  const insertion = fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom(...FRAGMENTS) },
    { weight: 1, arbitrary: fc.constant('') },
    { weight: 1, arbitrary: command },
  );
  const edit = fc.record({ place: fc.nat(), cut: fc.constantFrom(0, 0, 1, 3), insertion });
  const mutation = fc.tuple(command, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([original, edits]) =>
    edits.reduce((text, { place, cut, insertion }) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + insertion + text.slice(at + cut);
    }, original),
  );
  return [...new Set(fc.sample(mutation, { seed: SEED, numRuns: count, unbiased: true }))];
}

/** Names as they might be found on a disk, thick with what a shell treats specially. */
export function awkwardNames(count: number): string[] {
  const piece = fc.constantFrom(...PUNCTUATION.split(' '), ...'D:/d,a,é,0,1,e,x,kb,_, ,%,~,‚,‛,„'.split(','));
  const name = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(''));
  const numberLike = ['007', '1e3', '0x10', '1kb', '1.0', '1d'];
  return [...new Set([...numberLike, ...fc.sample(name, { seed: SEED, numRuns: count, unbiased: true })])];
}
