/** What Claude Code sends before a tool call. */
export function toolPayload(tool: string, input: object, cwd?: string) {
  return JSON.stringify({ session_id: 'test', cwd, hook_event_name: 'PreToolUse', tool_name: tool, tool_input: input });
}

export const INCIDENT = 'export MSYS_NO_PATHCONV=1; git worktree add --detach /d/worktrees/measure';
