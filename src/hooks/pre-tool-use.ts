import { isAbsolute } from 'node:path';
import type { HookCall, Reply, SourcedFile } from '../agents/agent.ts';
import { DEFAULT_CONFIG, loadConfig } from '../config/load.ts';
import { CATALOGUE } from '../guard/catalogue.ts';
import type { GuardContext, ShellCall } from '../guard/context.ts';
import { localContext } from '../guard/local-context.ts';
import { judge, type RuleFinding, type Verdict } from '../guard/verdict.ts';
import { isWaivable, WAIVER } from '../guard/waivers.ts';
import { driveSource, MOUNT_ROOT_VARIABLE } from '../host/drive-source.ts';
import type { Environment } from '../host/environment.ts';
import { causeOf, UserError } from '../host/errors.ts';
import { diskReader } from '../host/file-system.ts';
import { type Drive, readAgentCwd, toHostPath } from '../paths/drive-map.ts';
import { describeFailure, type Invocation } from './invocation.ts';

const MAX_REASONS = 5;

/** A longer one would be cut short on its way to the model, and half a command is worse than none. */
const MAX_FIX_LENGTH = 5000;

export async function preToolUse(call: HookCall, invocation: Invocation): Promise<Reply> {
  const [first] = call.toolCalls;
  if (!first) return {};
  const faults = [...invocation.faults];
  const context = await contextOf(call, invocation, faults);
  // A config that could not be read may be the one that turns correcting off.
  const corrects = call.abilities.corrects && call.phase !== 'after' && faults.length === 0;
  if (!corrects) context.config = { ...context.config, autoFix: false };
  context.forbidsPrefix = !call.abilities.seesPastPrefix;
  const messages = faults.map((fault) => describeFailure(fault, 'checked this call without one of its settings'));
  const message = messages.join('\n');
  if ('filePath' in first) {
    const findings = call.toolCalls.flatMap((toolCall) => judge(toolCall, context).findings);
    return { ...objectionTo(findings, 'path'), message };
  }
  const reply = replyTo(judge(first, context), call);
  return { ...(call.phase ? await withLateNote(reply, first, call, invocation) : reply), message };
}

function replyTo({ action, findings }: Verdict, { abilities }: HookCall): Reply {
  const correction = findings[0]?.fix;
  if (action === 'correct' && correction)
    return { correction, context: correctionNote(reasonLines(findings), correction) };
  if (action === 'ask' && abilities.asks) {
    const heading = 'drive-litter would refuse this call, but the agent says that it is meant.';
    // With nobody to ask, a client may run the call, and the model should then hear the reasons.
    return { ...objectionTo(findings, 'command'), question: [heading, ...reasonLines(findings)].join('\n') };
  }
  const reply = objectionTo(findings, 'command');
  const refusing = [...new Set(findings.flatMap(({ level, rule }) => (level === 'deny' ? rule : [])))];
  if (!reply.refusal || !refusing.every(isWaivable)) return reply;
  const outcome = abilities.asks ? 'the user will be asked' : 'it will run with a warning';
  const wayForward = `If the command is right as it is, add the comment "${WAIVER} ${refusing.join(', ')}", and ${outcome}.`;
  return objectionTo(findings, 'command', wayForward);
}

function correctionNote(reasons: string[], command: string): string {
  const shown = command.length > MAX_FIX_LENGTH ? [] : ['Corrected command:', command];
  return [
    'drive-litter corrected this call before it ran. Write it the corrected way from now on.',
    ...reasons,
    ...shown,
  ].join('\n');
}

async function withLateNote(
  reply: Reply,
  { command }: ShellCall,
  call: HookCall,
  { environment }: Invocation,
): Promise<Reply> {
  const { leaveNote, takeNote } = await import('./late-notes.ts');
  const key = `${call.sessionId} ${reply.correction ?? command}`;
  if (call.phase === 'after') return { ...reply, context: takeNote(environment, key) ?? reply.context };
  if (reply.correction && reply.context) leaveNote(environment, key, reply.context);
  return reply;
}

/** What the call is judged under. A setting that cannot be used is left out, and its fault is added to `faults`. */
async function contextOf(call: HookCall, invocation: Invocation, faults: unknown[]): Promise<GuardContext> {
  const { agent, environment, assumesWindows, configFile } = invocation;
  const { env, platform } = environment;

  async function unlessFaulty<Setting>(read: () => Setting | Promise<Setting>, fallback: Setting): Promise<Setting> {
    try {
      return await read();
    } catch (error) {
      faults.push(error);
      return fallback;
    }
  }

  const windows = platform === 'win32' || assumesWindows || Boolean(env[MOUNT_ROOT_VARIABLE]);
  const source = await unlessFaulty(() => driveSource(environment, diskReader), undefined);
  const projectFolder = folderOnHost(call.cwd, source?.candidates ?? []);
  const loaded = await unlessFaulty(
    () => loadConfig({ ...environment, configFile, projectFolder }, diskReader, CATALOGUE),
    undefined,
  );
  if (loaded?.projectFault) faults.push(loaded.projectFault);
  let inherited: Environment = { cwd: call.cwd, platform, env: { ...env, [MOUNT_ROOT_VARIABLE]: source?.mountRoot } };
  if (call.toolCalls.some((toolCall) => 'shell' in toolCall && toolCall.shell === 'bash')) {
    for (const file of await unlessFaulty(() => agent.sourcedFiles?.(environment, call.sessionId) ?? [], [])) {
      inherited = await unlessFaulty(() => withExportsOf(file, inherited), inherited);
    }
  }
  return localContext(inherited, loaded ?? DEFAULT_CONFIG, { windows, assumesWindows });
}

function folderOnHost(cwd: string, drives: readonly Drive[]): string | undefined {
  const onDrive = readAgentCwd(drives, cwd);
  return (onDrive && toHostPath(drives, onDrive)) ?? (isAbsolute(cwd) ? cwd : undefined);
}

async function withExportsOf({ path, namedBy }: SourcedFile, environment: Environment): Promise<Environment> {
  const { afterSourcing } = await import('../guard/startup-files.ts');
  return afterSourcing(path, environment).catch((error: unknown) => {
    throw new UserError(`Cannot read ${namedBy ? `${namedBy}, ` : ''}${path}: ${causeOf(error)}`);
  });
}

function objectionTo(findings: RuleFinding[], noun: string, ...advice: string[]): Reply {
  if (findings.length === 0) return {};
  const refusals = findings.filter(({ level }) => level === 'deny');
  const details = [...reasonLines([...refusals, ...findings]), ...advice, ...fixLines(findings, noun)];
  return refusals.length > 0
    ? { refusal: ['drive-litter refused this call.', ...details].join('\n') }
    : { context: ['drive-litter has a warning about this call.', ...details].join('\n') };
}

function reasonLines(findings: RuleFinding[]): string[] {
  const reasons = [...new Set(findings.map(({ rule, message }) => `- ${rule}: ${message}`))];
  const more = reasons.length > MAX_REASONS ? ['- and more, which drive-litter guard check lists'] : [];
  return [...reasons.slice(0, MAX_REASONS), ...more];
}

/** A command has one correction. A patch has one for each of its files. */
function fixLines(findings: RuleFinding[], noun: string): string[] {
  const fixes = [...new Set(findings.flatMap(({ fix }) => fix || []))];
  if (fixes.length === 0) return [];
  if (fixes.join('\n').length > MAX_FIX_LENGTH)
    return ['The correction is too long to show here; drive-litter guard check prints it.'];
  return [`Corrected ${noun}${fixes.length > 1 ? 's' : ''}:`, ...fixes];
}
