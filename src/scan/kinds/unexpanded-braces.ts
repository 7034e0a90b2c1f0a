import { childOf } from '../../paths/drive-map.ts';
import { holdsNoFile } from '../walk.ts';
import { type KindDefinition, stray } from './detector.ts';

// A slash inside the braces ends the name early, as in `{api,ui/forms}`. Templates double theirs, or add `%` or spaces.
const BRACE_LIST = /^[\w.-]*\{[\w.-]*,[\w.,-]*(?:\}[\w.-]*)?$/;

/** The folder `{api,ui,db}`. It is low once it holds a file, since someone has then put it to use. */
export const unexpandedBraces: KindDefinition = {
  label: 'unexpanded braces',
  inProject: ({ files }) => ({
    names: BRACE_LIST,
    only: 'folders',
    judge({ name }, folder) {
      const confidence = holdsNoFile(files, childOf(folder(), name)) ? 'high' : 'low';
      return stray(confidence, 'Bash expands unquoted braces into several names, but cmd and sh make one folder');
    },
  }),
  origin: () => ({ by: 'path', typedAs: /\{\S*,/ }),
};
