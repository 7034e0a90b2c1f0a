import { exists } from '../../host/file-system.ts';
import { childOf } from '../../paths/drive-map.ts';
import type { KindDefinition } from './detector.ts';

/** The folder `data;C`, from `docker -v ./data:/app`. */
export const pathList: KindDefinition = {
  label: 'mangled path list',
  inProject: ({ files }) => ({
    names: /.;[A-Z]$/,
    only: 'folders',
    judge({ name }, folder) {
      const intended = childOf(folder(), name.slice(0, -2));
      const evidence = ['Git Bash rewrote an argument such as ./data:/app as a list of paths'];
      if (exists(files, intended.hostPath)) evidence.push(`${intended.path} also exists`);
      return { confidence: 'high', evidence, intendedPath: intended.path };
    },
  }),
  origin: () => ({ by: 'path', typedAs: /:[/.]/ }),
};
