import { existsSync } from 'node:fs';
import type { Reply } from '../agents/agent.ts';
import { driveSource } from '../host/drive-source.ts';
import type { Environment } from '../host/environment.ts';
import { diskReader } from '../host/file-system.ts';
import { probeOnThreads } from '../host/drive-probe.ts';
import { wholeCommandLogs } from '../trace/observe/log-files.ts';
import { type FinishedCall, lookAfter, type ObserverHost } from '../trace/observe/observe.ts';
import { describeFailure } from './invocation.ts';

export type { FinishedCall };

const PROBE_MS = 500;
const REAL_HOST: ObserverHost = { files: diskReader, probe: probeOnThreads(PROBE_MS) };

/** Tells the model of litter that is new or was written to. It never refuses, and starts no process. */
export async function postToolUse(call: FinishedCall, environment: Environment, host = REAL_HOST): Promise<Reply> {
  if (wholeCommandLogs(environment).some((file) => existsSync(file))) {
    (await import('../trace/observe/log.ts')).upgradeLog(environment);
  }
  if (!driveSource(environment, host.files)) return {};
  const look = await lookAfter(call, environment, host);
  const messages = look.newlyLost.map((letter) => `drive-litter is not looking at ${letter}:, which did not answer.`);
  if (look.changes.length === 0 && !look.overlapsSinceMs)
    return messages.length > 0 ? { message: messages.join('\n') } : {};

  const { recordNews } = await import('../trace/observe/news.ts');
  const { observationNote } = await import('../report/observation-note.ts');
  const news = recordNews(call, look, environment);
  const note = observationNote(news);
  const fault = look.saveError ?? news.logError;
  if (note) messages.unshift(note);
  if (fault && note) messages.push(describeFailure(fault, 'could not record what it saw, so it may say it again'));
  return { context: note, message: messages.join('\n') || undefined };
}
