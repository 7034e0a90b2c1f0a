import { cmdSwitchIndex } from '../../shell/child-shells.ts';
import { received, suppressorOf } from '../../shell/conversion.ts';
import { NO_PATHCONV } from '../../shell/variables.ts';
import { allOf, replaceSpan } from '../edits.ts';
import { type Analysis, type Hit, type Rule, shown } from '../rule.ts';

export const silentCmd: Rule = {
  kind: 'litter',
  level: 'deny',
  summary: 'cmd /c from Git Bash, which runs nothing and exits 0',
  check,
};

function* check({ commands, context }: Analysis): Iterable<Hit> {
  for (const command of commands) {
    const { shell, program, args, env } = command;
    const switches = shell === 'bash' && program === 'cmd' ? args.slice(0, cmdSwitchIndex(command) + 1) : [];
    const word = switches.at(-1);
    if (!word || word.value.startsWith('//') || suppressorOf(word.value, env)) continue;
    // That is how WSL calls Windows, and nothing is converted there.
    if (context.linuxDrives && /\.exe$/i.test(command.name.value)) continue;
    const single = switches.filter(({ value }) => /^\/[^/]/.test(value));
    // Git Bash passes a quote inside an argument on as \", which cmd does not read.
    const hasQuote = args.some(({ value }) => value.includes('"'));
    yield {
      span: word,
      message:
        `Git Bash turns ${word.value} into ${shown(received(word.value, env))}, so cmd opens a prompt, runs nothing ` +
        `and exits 0. Double the slash of each switch${hasQuote ? ', and give each quoted path as an argument of its own' : ''}. ` +
        `If a start-up file exports ${NO_PATHCONV}, keep one slash and put ${NO_PATHCONV}=1 before the command instead.`,
      // `//d/c` would be left alone as a network path, so joined switches are parted.
      correction: hasQuote
        ? undefined
        : allOf(single.map((each) => replaceSpan(each, each.value.replaceAll('/', ' //').trim()))),
    };
  }
}
