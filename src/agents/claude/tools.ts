import type { ToolCall } from '../../guard/context.ts';

/** The agent's tools that the guard reads: the field of `tool_input` that it reads in each, and the shell that runs it. */
export const GUARDED_TOOLS = {
  Bash: { field: 'command', shell: 'bash' },
  PowerShell: { field: 'command', shell: 'powershell' },
  Monitor: { field: 'command', shell: 'bash' },
  Write: { field: 'file_path' },
  Edit: { field: 'file_path' },
  MultiEdit: { field: 'file_path' },
  NotebookEdit: { field: 'notebook_path' },
} as const;
export type ToolName = keyof typeof GUARDED_TOOLS;

/** The tool that stands for a command which names only its shell. */
export const SHELL_TOOLS = { bash: 'Bash', powershell: 'PowerShell' } as const;

export function isGuardedTool(name: unknown): name is ToolName {
  return typeof name === 'string' && Object.hasOwn(GUARDED_TOOLS, name);
}

/** `text` is the command, or a file tool's target. */
export function toolCallOf({ tool, text }: { tool: ToolName; text: string }): ToolCall {
  const entry = GUARDED_TOOLS[tool];
  return 'shell' in entry ? { shell: entry.shell, command: text } : { filePath: text };
}
