/** What Claude Code sends before a tool call. */
export function toolPayload(tool: string, input: object, cwd?: string) {
  return JSON.stringify({ session_id: 'test', cwd, hook_event_name: 'PreToolUse', tool_name: tool, tool_input: input });
}

export const INCIDENT = 'export MSYS_NO_PATHCONV=1; git worktree add --detach /d/worktrees/measure';

/** Names that Windows allows, and that some shell would split or expand. */
export const ODD_FOLDERS = ["it's (x86) a&b; ^c, [d] {e} #f", '$HOME %PATH% !x! `n ‘Zoë”'];

/** A script that prints its input and its arguments. */
export const ECHO_ARGUMENTS = `console.log([require('fs').readFileSync(0, 'utf8'), ...process.argv.slice(2)].join('|'))`;
