import { readdir } from 'node:fs';
import type { Drive } from '../paths/drive-map.ts';
import { detailsOf, listVolumes, type Volume } from './drive-details.ts';

/** How a drive's root answered. A drive that has no answer ran out of time. */
export interface ProbeAnswer {
  letter: string;
  error?: { code: string; message: string };
  /** Whether it is known to be a disc drive with nothing in it. */
  hasNoMedia?: boolean;
}

export type DriveProbe = (drives: readonly Drive[]) => Promise<ProbeAnswer[]>;

const PROBE_SECONDS = 5;

const PROBE_SCRIPT = `
  const fs = require('fs');
  for (const { letter, hostRoot } of JSON.parse(process.argv[1])) {
    fs.readdir(hostRoot, (error) => {
      fs.writeSync(1, JSON.stringify({ letter, error: error ? { code: error.code, message: error.message } : undefined }) + '\\n');
    });
  }`;

/** Probes from a child process: Node cannot exit while one of its own threads waits on a lost network drive. */
export async function probeInChildProcess(drives: readonly Drive[]): Promise<ProbeAnswer[]> {
  const { spawn } = await import('node:child_process');
  const child = spawn(process.execPath, [...process.execArgv, '-e', PROBE_SCRIPT, JSON.stringify(drives)], {
    // One thread per letter, so that a stuck drive holds up no other.
    env: { ...process.env, UV_THREADPOOL_SIZE: String(drives.length), NODE_EXTRA_CA_CERTS: undefined },
    stdio: ['ignore', 'pipe', 'ignore'],
    windowsHide: true,
  });
  let output = '';
  const answered = (): string[] => output.match(/^\{"letter".*\}$/gm) ?? [];
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise<void>((resolve, reject) => {
      timer = setTimeout(resolve, PROBE_SECONDS * 1000);
      child.on('error', reject);
      child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
        output += chunk;
        if (answered().length === drives.length) resolve();
      });
    });
  } finally {
    clearTimeout(timer);
    child.kill('SIGKILL');
    child.stdout.destroy();
    child.unref();
  }
  return withMedia(
    drives,
    answered().map((line) => JSON.parse(line) as ProbeAnswer),
    listVolumes,
  );
}

/**
 * Node has no code for "the device is not ready", so only the drive's kind can show that it is empty. A removable drive
 * never does: a stick that BitLocker has locked looks just like an empty card reader.
 */
export async function withMedia(
  drives: readonly Drive[],
  answers: ProbeAnswer[],
  list: () => Promise<Volume[]>,
): Promise<ProbeAnswer[]> {
  const unready = drives.filter((drive) =>
    answers.some(({ letter, error }) => letter === drive.letter && error?.code === 'UNKNOWN'),
  );
  const volumes = unready.length > 0 ? await list() : [];
  const empty = unready.filter((drive) => {
    const { kind, fileSystem } = detailsOf(drive, volumes);
    return kind === 'optical' && !fileSystem;
  });
  return answers.map((answer) => ({ ...answer, hasNoMedia: empty.some(({ letter }) => letter === answer.letter) }));
}

/**
 * Probes on Node's own threads, for a caller that may start no process. A drive that never answers keeps its thread,
 * and Node cannot exit until it is let go: write any result first.
 */
export function probeOnThreads(milliseconds: number, list: typeof readdir = readdir): DriveProbe {
  return (drives) =>
    new Promise((resolve) => {
      const answers: ProbeAnswer[] = [];
      const finish = (): void => {
        clearTimeout(timer);
        resolve([...answers]);
      };
      // Timers run before I/O, so on a busy machine answers may be waiting.
      const timer = setTimeout(() => setImmediate(finish), milliseconds);
      for (const { letter, hostRoot } of drives) {
        list(hostRoot, (error) => {
          answers.push(error ? { letter, error: { code: error.code ?? '', message: error.message } } : { letter });
          if (answers.length === drives.length) finish();
        });
      }
    });
}
