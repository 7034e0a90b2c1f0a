// The two hooks, as Claude Code knows them.

/** The tools that the guard reads, and the field of `tool_input` that it reads in each. */
export const GUARDED_TOOLS = {
  Bash: { field: 'command', shell: 'bash' },
  PowerShell: { field: 'command', shell: 'powershell' },
  Monitor: { field: 'command', shell: 'bash' },
  Write: { field: 'file_path' },
  Edit: { field: 'file_path' },
  MultiEdit: { field: 'file_path' },
  NotebookEdit: { field: 'notebook_path' },
} as const;

export const HOOK_NAMES = ['session-start', 'pre-tool-use'] as const;
export type HookName = (typeof HOOK_NAMES)[number];

export const HOOK_EVENTS = { 'session-start': 'SessionStart', 'pre-tool-use': 'PreToolUse' } as const;

export function isHookName(name: string | undefined): name is HookName {
  return HOOK_NAMES.includes(name as HookName);
}
