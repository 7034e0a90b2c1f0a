import { randomUUID } from 'node:crypto';
import { GUARDED_TOOLS, type ToolName } from '../../src/agents/claude/tools.ts';

export interface CallDetails {
  tool?: ToolName;
  id?: string;
  sessionId?: string;
  cwd?: string;
  timestamp?: string;
  version?: string;
}

/** One line of a transcript, in which the agent calls a tool. */
export function callRecord(text: string, { tool = 'Bash', id = randomUUID(), ...fields }: CallDetails = {}): string {
  const call = { type: 'tool_use', id, name: tool, input: { [GUARDED_TOOLS[tool].field]: text } };
  return JSON.stringify({
    type: 'assistant',
    timestamp: '2020-03-01T12:00:00.000Z',
    sessionId: 'session',
    cwd: 'D:\\repos\\app',
    ...fields,
    message: { role: 'assistant', content: [{ type: 'text', text: 'Next step.' }, call] },
  });
}

/** One line of a transcript, which holds a tool's output. */
export function resultRecord(output: string): string {
  const result = { type: 'tool_result', tool_use_id: 'toolu_1', content: output };
  return JSON.stringify({ type: 'user', sessionId: 'session', message: { role: 'user', content: [result] } });
}
