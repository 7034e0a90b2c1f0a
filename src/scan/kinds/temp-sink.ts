import { toWindowsPath } from '../../paths/drive-map.ts';
import { readDrivePath } from '../../paths/spellings.ts';
import { isAtOrBelow } from '../../paths/windows-path.ts';
import { named, type RootDetector } from './detector.ts';

/** `C:\tmp`, from `/tmp`. Always low: people and build tools also make it on purpose. */
export const tempSink: RootDetector = {
  route: () => [named('tmp')],
  judge({ path }, isFolder, { env, drives }) {
    if (!isFolder) return undefined;
    const temp = env.TEMP && (toWindowsPath(drives, env.TEMP) ?? readDrivePath(env.TEMP)?.path);
    const isDeliberate = temp && isAtOrBelow(path, temp);
    return {
      kind: 'temp-sink',
      confidence: 'low',
      evidence: [
        isDeliberate
          ? '%TEMP% points here, so it is probably deliberate'
          : "an unconverted /tmp lands here; Git Bash's own /tmp is %TEMP%",
      ],
      intendedPath: temp && !isDeliberate ? temp : null,
    };
  },
};
