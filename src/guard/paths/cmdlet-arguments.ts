import type { Command, Word } from '../../shell/model.ts';
import type { Arguments, Option } from '../../shell/options.ts';

/** In the order in which an abbreviation is matched. */
const PATH_PARAMETERS = [
  '-path',
  '-literalpath',
  '-filepath',
  '-destination',
  '-destinationpath',
  '-outfile',
  '-workingdirectory',
  '-redirectstandardoutput',
  '-redirectstandarderror',
];

const SWITCHES = `-recurse -force -append -nonewline -noclobber -passthru -whatif -confirm -verbose -debug -raw -file
  -directory -hidden -container -update -wait -nonewwindow -usebasicparsing -notypeinformation -simplematch
  -casesensitive -quiet -list -notmatch -allmatches -asbytestream`.split(/\s+/);

const PARAMETERS = ['-recurse', ...PATH_PARAMETERS, ...SWITCHES, '-pattern', '-value', '-inputobject'];

/** Programs with names of the same shape. */
const NOT_CMDLETS = /^(?:git|docker|ssh|clang|pre|drive|ts|create)-/;

export function isCmdlet({ shell, program }: Command): boolean {
  return shell === 'powershell' && /^[a-z]+-[a-z]+$/.test(program) && !NOT_CMDLETS.test(program);
}

export function isPathParameter(name: string): boolean {
  return PATH_PARAMETERS.includes(name);
}

/** Binds values to parameters, whose names come out in full and in lower case. */
export function parseCmdletArguments({ program, args }: Command): Arguments {
  const options: Option[] = [];
  const operands: Word[] = [];
  let waiting: Option | undefined;
  for (const word of args) {
    if (/^[-\u2013-\u2015][a-z]/i.test(word.text)) {
      const option = { name: fullName(`-${word.value.slice(1).toLowerCase().replace(/:$/, '')}`, program), word };
      options.push(option);
      waiting = SWITCHES.includes(option.name) ? undefined : option;
    } else if (waiting) {
      waiting.value = word;
      waiting = undefined;
    } else if (!/^\$(?:true|false)$/i.test(word.text)) {
      operands.push(word);
    }
  }
  return { options, operands };
}

function fullName(typed: string, program: string): string {
  if (typed === '-lp' || typed === '-pspath') return '-literalpath';
  if (program.endsWith('-archive') && '-destinationpath'.startsWith(typed)) return '-destinationpath';
  if (program === 'get-childitem' && typed === '-file') return typed;
  return PARAMETERS.find((name) => name.startsWith(typed)) ?? typed;
}
