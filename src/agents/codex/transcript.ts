// Codex's rollouts. An item records what really ran, and in which shell. The model's own request stands in where there
// is no item: in older versions, and for a call that was refused. A request may be a script that makes several calls.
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
  listOf,
  parseFields,
  type RecordedCall,
  readRecords,
  recordFilter,
  type TranscriptFormat,
  timeOf,
  unknownShape,
} from '../recorded-call.ts';
import { callsInScript, ScriptedCalls } from './script-calls.ts';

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
  'ejected',
  'failed to parse',
);
const SHELL_TOOLS = ['exec_command', 'shell', 'shell_command', 'local_shell', 'container.exec'];
const REFUSAL =
  /^(?:Script error:\n)?(?:Command blocked by \w+ hook|(?:exec command|patch) rejected|failed to parse function arguments|\w+ failed.*Rejected\(|`.*` rejected: )/;

export const transcripts: TranscriptFormat = {
  places: (home) => [join(home, 'sessions'), join(home, 'archived_sessions')],
  fileName: /^rollout-/i,
  recognises: ({ type, payload }) =>
    payload !== undefined && ['session_meta', 'turn_context', 'response_item', 'event_msg'].includes(String(type)),

  read(path, assumesWindows) {
    const rollout: Rollout = { isWindows: assumesWindows };
    const requests = new Map<unknown, RecordedCall[]>();
    const superseded = new Set<CallOrSkip>();
    const scripts = new ScriptedCalls();

    const entries = readRecords(path, FILTER, (record, line, text) => {
      if (typeof record.type !== 'string') return unknownShape(line);
      const payload = fieldsOf(record.payload);
      const item = fieldsOf(payload.type === 'item_completed' && payload.item);
      follow(rollout, record.type, payload, text);
      const id = textOf(item.id ?? payload.call_id);
      const requested = (id && requests.get(id)) || [];
      if (isRefusal(payload.output)) for (const call of requested) call.isRefused = true;

      const callOf = (action: CodexAction, callId = id): RecordedCall => ({
        ...action,
        line,
        id: callId,
        timeMs: (item.type ? startOf(payload) : undefined) ?? timeOf(record.timestamp),
        sessionId: rollout.sessionId,
        isRefused: item.status === 'declined',
        isShellHidden: rollout.isWindows,
      });
      if (payload.type === 'custom_tool_call' && payload.name === 'exec') {
        if (typeof payload.input !== 'string') return unknownShape(line);
        const made = callsInScript(payload.input).map(({ name, input }, index) => {
          const actions = actionsOfTool(
            name,
            typeof input === 'object' ? fieldsOf(input) : { input, chars: input },
            rollout,
          );
          const calls = actions?.map((action) => callOf(action, id && `${id}.${index}`));
          return { name, entries: calls ?? [{ line, reason: 'indirect' } as const] };
        });
        const all = made.flatMap((call): CallOrSkip[] => call.entries);
        // A script's error does not say which of several calls was refused.
        if (made.length === 1)
          requests.set(
            id,
            all.flatMap((entry) => ('reason' in entry ? [] : entry)),
          );
        scripts.add(line, made);
        return all;
      }

      const actions = item.type ? actionsOfItem(item, rollout) : actionsRequested(payload, rollout);
      if (!actions) return payload.name === 'write_stdin' ? [{ line, reason: 'indirect' }] : unknownShape(line);
      if (actions.length === 0) return [];
      const calls = actions.map((action) => callOf(action));
      if (calls[0]?.shell && requested[0]?.shell) calls[0].typed = requested[0].text;
      if (!item.type) requests.set(id, calls);
      else if (requested.length === 0) scripts.noteItem(calls);
      else for (const call of requested) superseded.add(call);
      return calls;
    });
    return entries.filter((entry) => !superseded.has(entry) && !scripts.hasItem(entry));
  },
};

function isRefusal(output: unknown): boolean {
  return [output, ...listOf(output).map(({ text }) => text)].some((text) => REFUSAL.test(textOf(text) ?? ''));
}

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
  const fields = parseFields(payload.arguments) ?? fieldsOf(action);
  return actionsOfTool(textOf(name) ?? 'local_shell', { input, ...fields }, rollout);
}

function actionsOfTool(tool: string, fields: RecordFields, rollout: Rollout): CodexAction[] | undefined {
  if (tool === 'write_stdin') {
    // With nothing to type it only waits for output, and a control character only interrupts.
    const { chars = '' } = fields;
    return typeof chars === 'string' && /^[\s\p{Cc}]*$/u.test(chars) ? [] : undefined;
  }
  if (tool === 'apply_patch') {
    const patch = textOf(fields.input);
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
