export const HOOK_NAMES = ['session-start', 'pre-tool-use'] as const;
export type HookName = (typeof HOOK_NAMES)[number];

export const HOOK_EVENTS = { 'session-start': 'SessionStart', 'pre-tool-use': 'PreToolUse' } as const;
