// `mkdir $TMPDIR/a` in PowerShell, where a variable that is not set is empty, and the path starts at the drive's root.
import { replaceMatches } from '../../edits.ts';
import { type Analysis, type Hit, shown } from '../../rule.ts';

/** What Bash takes from the environment, and the name under which Windows has each. */
const FOLDER_VARIABLES = new Map([
  ...['TEMP', 'TMP', 'TMPDIR'].map((name) => [name, 'TEMP'] as const),
  ...['USERPROFILE', 'APPDATA', 'LOCALAPPDATA'].map((name) => [name, name] as const),
]);

const AUTOMATIC = /^(?:_|ps\w+|pwd|home|profile|args|input|matches|this|testdrive)$/i;

export function* unsetVariables({ paths, commands, context, isShellGuessed }: Analysis): Iterable<Hit> {
  const suspects = paths.filter(
    ({ word, access, command }) => word.unset && access !== 'read' && command?.shell === 'powershell',
  );
  // Another file may set any variable.
  if (
    suspects.length === 0 ||
    commands.some(({ text, program }) => text.startsWith('. ') || program === 'import-module')
  )
    return;
  for (const { word, path, access } of suspects) {
    const [, name] = /^"?\$\{?(\w+)\}?[/\\]/.exec(word.text) ?? [];
    if (!name || AUTOMATIC.test(name)) continue;
    const inherited =
      FOLDER_VARIABLES.get(name) ?? (name === name.toUpperCase() && context.env[name] ? name : undefined);
    // A script that is linted has no folder, and its caller may set what it uses. So may an earlier call of a session.
    if (!inherited && !context.cwd) continue;
    const advice =
      inherited && !isShellGuessed
        ? `The environment's variable is $env:${inherited}.`
        : 'Set it first, or spell the folder out.';
    const mends = inherited && access === 'write';
    yield {
      span: word,
      onlyWarns: !FOLDER_VARIABLES.has(name) || isShellGuessed === true || !context.cwd,
      message: `Nothing here sets $${shown(name)} in PowerShell, so ${shown(word.text)} would be ${shown(path.slice(1))} on the current drive. ${advice}`,
      correction:
        mends && !isShellGuessed ? replaceMatches([word], /(?<=^"?\$\{?)\w+/g, () => `env:${inherited}`) : undefined,
    };
  }
}
