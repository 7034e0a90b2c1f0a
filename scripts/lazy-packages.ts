import { basename } from 'node:path';
import type { Plugin } from 'esbuild';

/** yargs measures its help with string-width, whose Unicode tables take longer to set up than Node takes to start. */
export const lazyStringWidth = behindWrapper(
  'string-width',
  (real) => `export default (text, options) => /^[ -~]*$/.test(text) ? text.length : ${real}.default(text, options);`,
);

/** Few hook calls read a file of the user's. */
export const lazyDecoder = behindWrapper('@exodus/bytes/encoding-lite.js', (real) =>
  ['legacyHookDecode', 'getBOMEncoding']
    .map((name) => `export const ${name} = (bytes) => ${real}.${name}(bytes);`)
    .join('\n'),
);

/** Leaves out the agents' settings and transcripts, which only the CLI loads. */
export const withoutSetup: Plugin = {
  name: 'without-setup',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/(settings|transcript)\.ts$/ }, ({ kind }) =>
      kind === 'dynamic-import' ? { external: true } : undefined,
    );
  },
};

/** Whoever imports the package gets the wrapper, so the package is set up only when the wrapper calls it. */
function behindWrapper(name: string, wrapperOf: (real: string) => string): Plugin {
  const namespace = `lazy-${basename(name)}`;
  return {
    name: namespace,
    setup(bundler) {
      bundler.onResolve({ filter: new RegExp(`^${name}$`), namespace: 'file' }, ({ resolveDir }) => ({
        path: `for-${basename(resolveDir)}`,
        namespace,
        pluginData: resolveDir,
      }));
      bundler.onLoad({ filter: /^/, namespace }, ({ pluginData }) => ({
        contents: wrapperOf(`require('${name}')`),
        resolveDir: String(pluginData),
      }));
    },
  };
}
