// Calls into .NET that do what a cmdlet does.
import type { Command, Span } from '../model.ts';
import { impliedParameter } from './arguments.ts';
import { evaluateText, startProcess } from './launch.ts';
import type { Session } from './session.ts';
import { type Access, literalOf } from './syntax/nodes.ts';
import { flatten, NOTHING, stringAt, textOf, unknownAt, type Value, wordAt } from './values.ts';

/** Each is reported as the cmdlet that takes the same first two arguments. */
const FILE_METHODS: Record<string, string> = {
  'io.file::writealltext': 'set-content',
  'io.file::writealllines': 'set-content',
  'io.file::writeallbytes': 'set-content',
  'io.file::appendalltext': 'add-content',
  'io.file::copy': 'copy-item',
  'io.file::move': 'move-item',
  'io.directory::move': 'move-item',
  'io.directory::createdirectory': 'new-item',
};

export function evaluateAccess({ span, target, steps }: Access, session: Session): Value {
  let value = session.evaluate(target);
  for (const [index, step] of steps.entries()) {
    const member = literalOf(step.member)?.toLowerCase() ?? textOf(session.evaluate(step.member)).toLowerCase();
    const args = step.args?.map((argument) => session.evaluate(argument));
    const type = index === 0 && target.kind === 'type' ? target.name.replace(/^system\./, '') : '';
    value =
      (args ? callMethod(`${type}::${member}`, args, span, session) : value.entries?.get(member)) ?? unknownAt(span);
  }
  return value;
}

/** Undefined when the result is unknown. */
function callMethod(method: string, args: Value[], span: Span, session: Session): Value | undefined {
  const [first = NOTHING, second = NOTHING] = args;
  const asCommand = (program: string, words: Command['args']): Command => {
    const { env, cwd } = session;
    return { ...span, shell: 'powershell', program, name: wordAt(span, program), args: words, redirects: [], env, cwd };
  };
  switch (method) {
    case 'environment::setenvironmentvariable':
      session.assign(`env:${textOf(first).toLowerCase()}`, second, span);
      return NOTHING;
    case 'scriptblock::create':
    case 'management.automation.scriptblock::create':
    case '::invokescript':
      evaluateText(first, span, session);
      return undefined;
    case 'diagnostics.process::start':
      startProcess(asCommand('start-process', []), first, second, session);
      return undefined;
    case 'io.path::combine':
      return stringAt(span, textOf(flatten(args), '/'), flatten(args).items);
    case 'io.directory::delete': {
      const recurse = textOf(second) === 'true' ? [impliedParameter(span, 'Recurse')] : [];
      session.reader.record(asCommand('remove-item', [...first.items, ...recurse]));
      return NOTHING;
    }
    default: {
      const cmdlet = FILE_METHODS[method];
      if (cmdlet) session.reader.record(asCommand(cmdlet, [...first.items, ...second.items]));
      return undefined;
    }
  }
}
