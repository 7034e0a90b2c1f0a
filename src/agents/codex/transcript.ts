// Codex's rollouts. An item records what really ran, and in which shell. The model's own request stands in where there
// is no item: in older versions, and for a call that was refused.
import { join, win32 } from 'node:path';
import { unescape } from 'node:querystring';
import type { Shell } from '../../shell/model.ts';
import { nativeShell, pathsInPatch, textOf } from '../protocol.ts';
import {
  type CallOrSkip,
  type RecordFields,
  fieldsOf,
  folderFrom,
  isWindowsFolder,
  parseFields,
  type RecordedCall,
  readRecords,
  recordFilter,
  type TranscriptFormat,
  timeOf,
  unknownShape,
} from '../recorded-call.ts';

type CodexAction = Pick<RecordedCall, 'tool' | 'shell' | 'text' | 'cwd'>;

interface Rollout {
  sessionId?: string | undefined;
  cwd?: string | undefined;
  /** The user's shell, as Codex names it to the model. */
  shell?: Shell | undefined;
  isWindows: boolean;
}

const FILTER = recordFilter(
  '"type"',
  '"session_meta"',
  '_context',
  '_call"',
  'Execution"',
  'Change"',
  'blocked by',
  'rejected',
);
const SHELL_TOOLS = ['exec_command', 'shell', 'shell_command', 'local_shell', 'container.exec'];
const REFUSAL = /^(?:Command blocked by \w+ hook|(?:exec command|patch) rejected)/;

export const transcripts: TranscriptFormat = {
  places: (home) => [join(home, 'sessions'), join(home, 'archived_sessions')],
  fileName: /^rollout-/i,
  recognises: ({ type, payload }) =>
    payload !== undefined && ['session_meta', 'turn_context', 'response_item', 'event_msg'].includes(String(type)),

  read(path, assumesWindows) {
    const rollout: Rollout = { isWindows: assumesWindows };
    const requests = new Map<unknown, RecordedCall[]>();
    const superseded = new Set<CallOrSkip>();

    const entries = readRecords(path, FILTER, (record, line, text) => {
      if (typeof record.type !== 'string') return unknownShape(line);
      const payload = fieldsOf(record.payload);
      const item = fieldsOf(payload.type === 'item_completed' && payload.item);
      follow(rollout, record.type, payload, text);
      const id = textOf(item.id ?? payload.call_id);
      const requested = (id && requests.get(id)) || [];
      if (REFUSAL.test(textOf(payload.output) ?? '')) for (const call of requested) call.isRefused = true;

      const actions = item.type ? actionsOfItem(item, rollout) : actionsRequested(payload, rollout);
      if (!actions) return unknownShape(line);
      if (actions.length === 0) return [];
      const timeMs = item.type ? startOf(payload) : undefined;
      const calls = actions.map((action) => ({
        ...action,
        line,
        id,
        timeMs: timeMs ?? timeOf(record.timestamp),
        sessionId: rollout.sessionId,
        isRefused: item.status === 'declined',
      }));
      if (item.type) for (const call of requested) superseded.add(call);
      else requests.set(id, calls);
      return calls;
    });
    return entries.filter((entry) => !superseded.has(entry));
  },
};

function startOf({ started_at_ms: startMs }: RecordFields): number | undefined {
  return typeof startMs === 'number' ? new Date(startMs).getTime() || undefined : undefined;
}

function follow(rollout: Rollout, type: string, payload: RecordFields, text: string): void {
  // A forked session repeats its parent's first record after its own.
  if (type === 'session_meta') rollout.sessionId ??= textOf(payload.id);
  if (type === 'session_meta' || type === 'turn_context') rollout.cwd = folderOf(payload.cwd) ?? rollout.cwd;
  if (rollout.cwd) rollout.isWindows = isWindowsFolder(rollout.cwd);
  if (payload.role === 'user' && text.includes('<environment_context>')) {
    rollout.shell = shellNamed(/<shell>([^<]+)<\/shell>/.exec(text)?.[1]) ?? rollout.shell;
  }
}

/** Undefined for a call that cannot be read. */
function actionsOfItem({ type, command, cwd, changes }: RecordFields, rollout: Rollout): CodexAction[] | undefined {
  if (type === 'CommandExecution') return commandActions('exec_command', command, folderOf(cwd), rollout);
  if (type !== 'FileChange') return [];
  if (typeof changes !== 'object' || !changes) return undefined;
  const written = Object.entries(changes).filter(([, change]) => fieldsOf(change).type !== 'delete');
  return fileActions(
    written.map(([path, change]) => textOf(fieldsOf(change).move_path) ?? path),
    rollout.cwd,
  );
}

function actionsRequested(payload: RecordFields, rollout: Rollout): CodexAction[] | undefined {
  const { type, name, input, action } = payload;
  if (!['function_call', 'custom_tool_call', 'local_shell_call'].includes(String(type))) return [];
  const tool = textOf(name) ?? 'local_shell';
  const fields = parseFields(payload.arguments) ?? fieldsOf(action);
  if (tool === 'apply_patch') {
    const patch = textOf(input ?? fields.input);
    return patch === undefined ? undefined : fileActions(pathsInPatch(patch), rollout.cwd);
  }
  if (!SHELL_TOOLS.includes(tool)) return [];
  const cwd = folderFrom(rollout.cwd, fields.workdir ?? fields.working_directory);
  const shell = shellNamed(fields.shell) ?? rollout.shell;
  return commandActions(tool, fields.cmd ?? fields.command, cwd, { ...rollout, shell });
}

function fileActions(paths: string[], cwd: string | undefined): CodexAction[] {
  return paths.map((text) => ({ tool: 'apply_patch', shell: undefined, text, cwd }));
}

/** A command is a line for the user's shell, or the arguments of a program, which is usually a shell. */
function commandActions(
  tool: string,
  command: unknown,
  folder: string | undefined,
  rollout: Rollout,
): CodexAction[] | undefined {
  const cwd = folder ?? rollout.cwd;
  const isWindows = cwd ? isWindowsFolder(cwd) : rollout.isWindows;
  if (typeof command === 'string') {
    return [{ tool, shell: rollout.shell ?? nativeShell(command, isWindows), text: command, cwd }];
  }
  if (!Array.isArray(command) || command.length === 0) return undefined;
  const words = command.map(String);
  if (words[0] === 'apply_patch') return fileActions(pathsInPatch(words[1] ?? ''), cwd);
  const shell = shellNamed(words[0]);
  const scriptAt = words.findIndex((word) => /^-(?:l?c|command)$/i.test(word)) + 1;
  if (shell && scriptAt > 0) return [{ tool, shell, text: words.slice(scriptAt).join(' '), cwd }];
  // No shell read these words. On Windows, PowerShell is the one that passes them on unconverted too.
  const quoted = words.map((word) =>
    /^[\w./:=-]+$/.test(word) ? word : `'${word.replaceAll("'", isWindows ? "''" : "'\\''")}'`,
  );
  return [{ tool, shell: isWindows ? 'powershell' : 'bash', text: `${isWindows ? '& ' : ''}${quoted.join(' ')}`, cwd }];
}

function shellNamed(program: unknown): Shell | undefined {
  const name = win32.basename(textOf(program) ?? '').toLowerCase();
  if (/^(?:pwsh|powershell)(?:\.exe)?$/.test(name)) return 'powershell';
  return /^(?:ba|z|da)?sh(?:\.exe)?$/.test(name) ? 'bash' : undefined;
}

/** A path, or a `file:` URL of any OS. */
function folderOf(value: unknown): string | undefined {
  const text = textOf(value);
  if (!text?.startsWith('file://')) return text;
  const path = unescape(text.slice('file://'.length));
  return /^\/[a-z]:/i.test(path) ? win32.normalize(path.slice(1)) : path.startsWith('/') ? path : `//${path}`;
}
