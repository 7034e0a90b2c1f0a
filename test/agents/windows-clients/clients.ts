// How the makers' Windows builds differ from their Linux ones.
import { CLIENTS } from '../clients/clients.ts';

export const USER = 'Zoë Smith';

const described = (tool) => (command) => [tool, { command, description: 'A step' }];

const DIFFERENCES = {
  claude: {
    program: '@anthropic-ai/claude-code-win32-x64/claude.exe',
    env: { ...CLIENTS.claude.env, CLAUDE_CODE_USE_POWERSHELL_TOOL: '1' },
    args: (drive) => [...CLIENTS.claude.args(drive), '--allowedTools', 'PowerShell'],
    shell: described('PowerShell'),
  },
  gemini: { program: '@google/gemini-cli/bundle/gemini.js' },
  opencode: { package: 'opencode-windows-x64', program: 'opencode-windows-x64/bin/opencode.exe' },
  codex: {
    needsPatchedWine: true,
    program: '@openai/codex-win32-x64/vendor/x86_64-pc-windows-msvc/bin/codex.exe',
    // Wine and the namespace stand in for its own sandbox.
    args: (drive) => CLIENTS.codex.args(drive).map((arg) => (arg === 'workspace-write' ? 'danger-full-access' : arg)),
  },
  copilot: {
    needsPatchedWine: true,
    program: '@github/copilot-win32-x64/copilot.exe',
    env: { ...CLIENTS.copilot.env, XDG_CACHE_HOME: undefined },
    shell: described('powershell'),
  },
};

export const WINDOWS_CLIENTS = Object.fromEntries(
  Object.entries(DIFFERENCES).map(([name, differences]) => {
    const client = { needsPatchedWine: false, ...CLIENTS[name], ...differences };
    return [name, { ...client, folder: `ProgramData/clients/${name}-${client.version}` }];
  }),
);

/** Those that run on Wine as Debian ships it, unless `WINE_CLIENTS` names others. */
export const CHOSEN = process.env.WINE_CLIENTS
  ? process.env.WINE_CLIENTS.split(',')
  : Object.keys(WINDOWS_CLIENTS).filter((name) => !WINDOWS_CLIENTS[name].needsPatchedWine);
