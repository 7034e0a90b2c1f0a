import { exists } from '../../host/file-system.ts';
import { childOf } from '../../paths/drive-map.ts';
import type { KindDefinition } from './detector.ts';

/** The folder `data;C`, from `docker -v ./data:/app`. */
export const pathList: KindDefinition = {
  label: 'mangled path list',
  inProject:
    ({ files }) =>
    (entry, folder) => {
      if (!entry.isDirectory() || !/.;[A-Z]$/.test(entry.name)) return undefined;
      const intended = childOf(folder(), entry.name.slice(0, -2));
      const evidence = ['Git Bash rewrote an argument such as ./data:/app as a list of paths'];
      if (exists(files, intended.hostPath)) evidence.push(`${intended.path} also exists`);
      return { confidence: 'high', evidence, intendedPath: intended.path };
    },
  origin: () => ({ by: 'path', typedAs: /:[/.]/ }),
};
