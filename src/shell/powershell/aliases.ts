// The aliases that PowerShell has on Windows, for the cmdlets that the reader or a rule cares about.
// `mkdir` is in truth a function around New-Item, and `sc` is an alias only in Windows PowerShell.
const ALIASES: Record<string, string> = {
  'add-content': 'ac',
  'clear-content': 'clc',
  'clear-item': 'cli',
  'copy-item': 'copy cp cpi',
  'export-csv': 'epcsv',
  'foreach-object': '% foreach',
  'get-childitem': 'dir gci ls',
  'get-content': 'cat gc type',
  'get-item': 'gi',
  'invoke-command': 'icm',
  'invoke-expression': 'iex',
  'invoke-item': 'ii',
  'invoke-restmethod': 'irm',
  'invoke-webrequest': 'iwr',
  'move-item': 'mi move mv',
  'new-alias': 'nal',
  'new-item': 'md mkdir ni',
  'new-variable': 'nv',
  'pop-location': 'popd',
  'push-location': 'pushd',
  'remove-item': 'del erase rd ri rm rmdir',
  'rename-item': 'ren rni',
  'resolve-path': 'rvpa',
  'select-string': 'sls',
  'set-alias': 'sal',
  'set-content': 'sc',
  'set-item': 'si',
  'set-location': 'cd chdir sl',
  'set-variable': 'set sv',
  'start-job': 'sajb',
  'start-process': 'saps start',
  'tee-object': 'tee',
  'where-object': '? where',
  'write-output': 'echo write',
};

let cmdlets: Map<string, string> | undefined;

/** `name` is in lower case and keeps its extension, since `where.exe` is not `where`. */
export function cmdletForAlias(name: string): string | undefined {
  cmdlets ??= new Map(
    Object.entries(ALIASES).flatMap(([cmdlet, aliases]) => aliases.split(' ').map((alias) => [alias, cmdlet] as const)),
  );
  return cmdlets.get(name);
}
