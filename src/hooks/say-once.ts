// A person's hooks, a team's and the plugin's may all get one call, and none can know whether the agent runs the others.
// So each works out its answer, and keeps its words to itself only on proof that another has just said them.
import { mkdirSync, readdirSync, readFileSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Reply } from '../agents/agent.ts';
import { hashOf } from '../collections/hash.ts';
import type { Environment } from '../host/environment.ts';
import { errorCode } from '../host/errors.ts';
import type { JsonObject } from '../json/plain.ts';
import { stateFolder } from '../trace/observe/looks.ts';
import { callIn, type Invocation } from './invocation.ts';

/** As long as a hook may run, so it covers agents that start them one after another. */
const RECENT_MS = 10_000;

export function saidFolder(environment: Environment): string {
  return join(stateFolder(environment), 'said');
}

/** Only words are left out. What is decided about the call is always given. */
export function withoutEchoes(reply: Reply, payload: JsonObject, invocation: Invocation): Reply {
  const { agent, hook, environment } = invocation;
  const { sessionId, callId, phase } = callIn(payload, invocation);
  if (sessionId === undefined) return reply;
  // Copilot CLI can start one command line under two protocols.
  const speaker = JSON.stringify([process.execArgv, process.argv, 'hook_event_name' in payload]);
  const unsaid = (listener: 'context' | 'message'): string => {
    const text = reply[listener] ?? '';
    // Two copies may agree on one part of the start note and not on another.
    const parts = hook === 'session-start' ? text.split('\n\n') : [text];
    // Gemini CLI shows the same words to the person before a call, and to the model after it.
    const occasion = JSON.stringify([agent.name, hook, sessionId, callId, phase, listener]);
    return parts.filter((part) => part && !isSaidByAnother(occasion + part, speaker, environment)).join('\n\n');
  };
  return { ...reply, context: unsaid('context'), message: unsaid('message') };
}

/**
 * `occasion` holds the words and whom they are for. `speaker` tells one entry from another: an entry never silences
 * itself on a later call. Whatever goes wrong, the answer is to speak.
 */
function isSaidByAnother(occasion: string, speaker: string, environment: Environment): boolean {
  const folder = saidFolder(environment);
  const [path, name] = [join(folder, digest(occasion)), digest(speaker)];
  const startedMs = Date.now() - process.uptime() * 1000;
  try {
    forgetOld(folder);
    if (created(path, name)) return false;
    // Two files can hold the very same entry, and the agent then starts both at once.
    if (statSync(path).mtimeMs > startedMs) return true;
    return ![name, ''].includes(readFileSync(path, 'latin1'));
  } catch {
    return false;
  }
}

function forgetOld(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    try {
      if (Math.abs(Date.now() - statSync(path).mtimeMs) > RECENT_MS) unlinkSync(path);
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
    }
  }
}

function created(path: string, content: string): boolean {
  try {
    writeFileSync(path, content, { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

/** For a file's name. */
export function digest(text: string): string {
  return (hashOf(text) >>> 0).toString(16);
}
