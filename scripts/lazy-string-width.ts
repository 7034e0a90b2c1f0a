import { basename } from 'node:path';
import type { Plugin } from 'esbuild';

const NAME = 'string-width';

const WRAPPER = `
  export default (text, options) =>
    /^[ -~]*$/.test(text) ? text.length : require('${NAME}').default(text, options);`;

/** yargs measures its help with string-width, whose Unicode tables take longer to set up than Node takes to start. */
export const lazyStringWidth: Plugin = {
  name: 'lazy-string-width',
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^${NAME}$`) }, ({ namespace, resolveDir }) =>
      namespace === 'lazy'
        ? undefined
        : { path: `for-${basename(resolveDir)}`, namespace: 'lazy', pluginData: resolveDir },
    );
    bundler.onLoad({ filter: /^/, namespace: 'lazy' }, ({ pluginData }) => ({
      contents: WRAPPER,
      resolveDir: String(pluginData),
    }));
  },
};
