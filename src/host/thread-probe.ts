import { readdir } from 'node:fs';
import type { DriveProbe, ProbeAnswer } from './drive-probe.ts';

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
