// Calls into .NET that do what a cmdlet does.
import type { Command, Span } from '../model.ts';
import { impliedParameter } from './arguments.ts';
import { evaluateText, startProcess } from './launch.ts';
import type { Session } from './session.ts';
import { type MemberAccess, literalOf } from './syntax/nodes.ts';
import { flatten, NOTHING, stringAt, textOf, unknownAt, type Value, wordAt } from './values.ts';

/** Each is reported as the cmdlet that takes the same first two arguments. */
const FILE_METHODS: Record<string, string> = {
  'file::writealltext': 'set-content',
  'file::writealllines': 'set-content',
  'file::writeallbytes': 'set-content',
  'file::appendalltext': 'add-content',
  'file::appendalllines': 'add-content',
  'zipfile::extracttodirectory': 'expand-archive',
  'zipfile::createfromdirectory': 'compress-archive',
  'file::copy': 'copy-item',
  'file::move': 'move-item',
  'directory::move': 'move-item',
  'directory::createdirectory': 'new-item',
};

/** These make the file that their first argument names. */
const OPENS_FOR_WRITING = /^(?:streamwriter::new|file::(?:create|createtext|appendtext|openwrite))$/;

/** A type is known by its last name, since `using namespace` can leave out the rest. */
export function evaluateAccess({ span, target, steps }: MemberAccess, session: Session): Value {
  let value = session.evaluate(target);
  for (const [index, step] of steps.entries()) {
    const member = literalOf(step.member)?.toLowerCase() ?? textOf(session.evaluate(step.member)).toLowerCase();
    const args = step.args?.map((argument) => session.evaluate(argument));
    const type = index === 0 && target.kind === 'type' ? target.name.split('.').at(-1) : '';
    value =
      (args ? callMethod(`${type}::${member}`, args, span, session) : value.entries?.get(member)) ?? unknownAt(span);
  }
  return session.substitute(value, span);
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
    case '::invokescript':
      evaluateText(first, span, session);
      return undefined;
    case 'process::start':
      startProcess(asCommand('start-process', []), first, second, session);
      return undefined;
    case 'path::combine':
      return stringAt(span, textOf(flatten(args), '/'), flatten(args).items);
    case 'directory::delete': {
      const recurse = textOf(second) === 'true' ? [impliedParameter(span, 'Recurse')] : [];
      session.reader.record(asCommand('remove-item', [...first.items, ...recurse]));
      return NOTHING;
    }
    default: {
      const cmdlet = FILE_METHODS[method];
      if (cmdlet) session.reader.record(asCommand(cmdlet, [...first.items, ...second.items]));
      else if (OPENS_FOR_WRITING.test(method)) session.reader.record(asCommand('new-item', first.items));
      return undefined;
    }
  }
}
