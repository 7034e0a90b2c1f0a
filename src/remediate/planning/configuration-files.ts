// Files that do nothing in a phantom, and that a program obeys or runs once they are where they were meant to be.

/** Each pattern is matched against the end of a path in lower case, with forward slashes. */
const ROLES: Record<string, string[]> = {
  "an agent's settings": [
    String.raw`\.(claude|codex|gemini|copilot|opencode|cursor)/[^/]+\.(jsonc?|toml)`,
    String.raw`\.(claude|codex|gemini|copilot|opencode|cursor|github)/(hooks|plugins?)/.+`,
    String.raw`\.config/opencode/.+`,
    String.raw`(\.claude|\.mcp|opencode|managed-settings)\.jsonc?`,
  ],
  "an agent's instructions": [
    String.raw`(claude|claude\.local|agents|gemini|copilot-instructions)\.md`,
    String.raw`\.(claude|codex|gemini|copilot|opencode|cursor)/(agents?|commands?|skills|rules)/.+`,
  ],
  'a shell start-up file': [
    String.raw`\.(bashrc|bash_profile|bash_login|bash_aliases|profile|zshrc|zshenv|zprofile|envrc)`,
    String.raw`etc/(profile|bash\.bashrc|profile\.d/.+)`,
    String.raw`(windows)?powershell/[^/]*profile\.ps1`,
  ],
  'a program that runs at sign-in': ['start menu/programs/startup/.+'],
  'a git hook': [String.raw`(\.git/hooks|\.githooks|\.husky)/[^/.]+`],
  "git's settings": [String.raw`\.gitconfig`, String.raw`(\.config/|\.)git/config`],
  "a tool's settings": [
    String.raw`\.npmrc`,
    String.raw`pip/pip\.(ini|conf)`,
    String.raw`\.ssh/(config|authorized_keys)`,
    String.raw`\.vscode/(settings|tasks)\.json`,
  ],
};

const PATTERNS = Object.entries(ROLES).map(
  ([role, endings]) => [role, new RegExp(`/(${endings.join('|')})$`)] as const,
);

/** What a file at this path would act as, such as `a git hook`. */
export function configurationRole(hostPath: string): string | undefined {
  const path = hostPath.replaceAll('\\', '/').toLowerCase();
  return PATTERNS.find(([, pattern]) => pattern.test(path))?.[0];
}
