import type { Place } from '../../paths/drive-map.ts';
import { isAtOrBelow } from '../../paths/windows-path.ts';
import type { Machine } from '../machine.ts';
import { type KindDefinition, type NameMatch, named, stray } from './detector.ts';
import { tempPath } from './variables.ts';

/** Programs whose default data folder is under `/tmp`, on Windows too. */
const OWNERS = [
  [/^(hive|spark-events)$/i, 'Spark'],
  [/^_bazel_./i, 'Bazel'],
  [/^hadoop-./i, 'Hadoop'],
  [/^(kafka-logs|kraft-combined-logs|zookeeper)$/i, 'Kafka'],
] as const;

/** `C:\tmp`, from `/tmp`. Always low: people and build tools also make it on purpose. */
export const tempSink: KindDefinition = {
  label: 'temp sink',
  atRoot: [{ route: () => [named('tmp')], judge }],
  origin: () => ({ by: 'path' }),
  ownerOf: (name) => OWNERS.find(([pattern]) => pattern.test(name))?.[1],
};

function judge({ path }: Place, isFolder: boolean, machine: Machine): NameMatch | undefined {
  if (!isFolder) return undefined;
  const temp = tempPath(machine);
  if (temp && isAtOrBelow(path, temp)) return stray('low', '%TEMP% points here, so it is probably deliberate');
  const evidence = ["an unconverted /tmp lands here; Git Bash's own /tmp is %TEMP%"];
  return { confidence: 'low', evidence, intendedPath: temp ?? null };
}
