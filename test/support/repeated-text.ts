/** Pieces of the three shells' syntax and of what the rules look for. Repeated, they make the slowest texts. */
export const FRAGMENTS = [
  '"\'`\\$(){}[]<>|&;#@=*~% \n,./-+:!a1'.split(''),
  'a ~$(~${~$((~((~[[ ~<(~<<E ~<<E\n~E\n~<#~@{~@(~@"\n~"@\n~"$(git\n~$a~$a=~a=(~$x\n~&&~{a,~\\"'.split('~'),
  'if a; then ~if ($a) ~for a in ~case a in ~f() ~cmd /c ~bash -c ~pwsh -c ~eval ~env ~iex ~--% '.split('~'),
  'git commit -m ~/d/x ~>nul ~C:\\a~rm -rf ~mkdir ~-a ~python -c ~open(~/F ~docker run '.split('~'),
].flat();

/** The shapes that have been slow, each as what comes first and what is then repeated. */
export const SLOW_SHAPES = [
  ['powershell', '', '"$(git\n'],
  ['powershell', '', 'a '],
  ['powershell', '', '@"\n'],
  ['powershell', '', ']'],
  ['powershell', '', 'cmd /c '],
  ['bash', '', '<<E '],
  ['bash', '', '$('],
  ['bash', '', 'cmd /c '],
  ['bash', '', 'pwsh -c '],
  ['bash', '', 'eval '],
  ['bash', '', 'f() '],
  ['bash', '', 'git add a '],
  ['bash', '', 'a && '],
  ['bash', '', 'a\n'],
  ['bash', 'git -', 'a'],
  ['bash', 'git add', ' -abcdefghijklmnopqrs'],
  ['bash', 'python <<E\n', 'mkdir("C:/a");'],
  ['bash', `cd ${'a/'.repeat(2000)}\n`, 'touch a\n'],
] as const;
