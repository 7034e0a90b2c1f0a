import { readFileSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import type { Plugin } from 'esbuild';

/** Its Unicode tables take longer to set up than Node takes to start, and most of what is measured is ASCII. */
export const lazyStringWidth = behindWrapper(
  'string-width',
  (real) => `export default (text, options) => /^[ -~]*$/.test(text) ? text.length : ${real}.default(text, options);`,
);

/** What a hook seldom needs, by the name of its bundle. Even unused code costs time, for each function that it declares. */
export const PACKAGES_APART = { decoder: '@exodus/bytes/encoding-lite.js', jsonc: 'jsonc-parser' };

/** Few of the files that a hook reads start with a byte order mark, and the rest are UTF-8. */
export const lazyDecoder = packageApart(
  'decoder',
  (real) => `
    export const legacyHookDecode = (bytes) => bytes[0] < 0x80 ? Buffer.prototype.toString.call(bytes) : ${real}.legacyHookDecode(bytes);
    export const getBOMEncoding = (bytes) => ${real}.getBOMEncoding(bytes);`,
);

/** Most config files are plain JSON. */
export const lazyJsonc = packageApart('jsonc', (real) =>
  ['parse', 'printParseErrorCode', 'visit']
    .map((name) => `export const ${name} = (...args) => ${real}.${name}(...args);`)
    .join('\n'),
);

/** The build turns a literal with \p into a call, which then stays in a bundle even when nothing uses it. */
export const withoutUnusedPatterns: Plugin = {
  name: 'without-unused-patterns',
  setup(bundler) {
    bundler.onLoad({ filter: /valibot.dist.index\.mjs$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(
        /^(const \w+ = )(\/.*\\p\{.*\/u);$/gm,
        '$1/* @__PURE__ */ (() => $2)();',
      ),
    }));
  },
};

/** Leaves out each `import('./NAME.ts')` and `import('./FOLDER/NAME.ts')` of these names, which the bundle must never reach. */
export function leavingOut(names: string[]): Plugin {
  return {
    name: 'leaving-out',
    setup(bundler) {
      bundler.onResolve({ filter: new RegExp(`^\\./(\\w+/)?(${names.join('|')})\\.ts$`) }, ({ kind }) =>
        kind === 'dynamic-import' ? { external: true } : undefined,
      );
    },
  };
}

export interface ReaderApart {
  name: string;
  entry: string;
  inReader: Plugin;
  inHook: Plugin;
}

/**
 * Makes one shell's reader a bundle of its own, which a hook loads when it first calls the reader. Our modules outside
 * the reader's folder are not copied into it: the hook hands over its own.
 */
export function readerApart(shell: string): ReaderApart {
  const folder = resolve('src/shell', shell);
  const entry = join(folder, 'reader.ts');
  const name = `read-${shell}`;
  const shared = new Set<string>();

  const inReader: Plugin = {
    name,
    setup(bundler) {
      bundler.onResolve({ filter: /^\.\.\/.*\.ts$/ }, ({ path, resolveDir }) => {
        const id = relative(folder, resolve(resolveDir, path)).replaceAll(sep, '/');
        if (!id.startsWith('../')) return undefined;
        shared.add(id);
        return { path: id, external: true };
      });
    },
  };

  const inHook: Plugin = {
    name,
    setup(bundler) {
      bundler.onLoad({ filter: new RegExp(`${shell}.reader\\.ts$`) }, () => {
        // A copy, since the bundler's exports are getters, which would be called at each use.
        const modules = [...shared].sort().map((id) => `'${id}': () => ({ ...require('${id}') })`);
        const functions = readFileSync(entry, 'utf8').matchAll(/^export function (\w+)/gm);
        const contents = `
          const shared = { ${modules.join(', ')} };
          let reader;
          const load = () => (reader ??= loadPart('${name}', (id) => shared[id]?.() ?? process.getBuiltinModule(id)));
          ${Array.from(functions, ([, one]) => `export const ${one} = (...args) => load().${one}(...args);`).join('\n')}`;
        return { contents, resolveDir: folder };
      });
    },
  };
  return { name, entry, inReader, inHook };
}

function packageApart(bundle: keyof typeof PACKAGES_APART, wrapperOf: (real: string) => string): Plugin {
  const real = `(loaded ??= loadPart('${bundle}', process.getBuiltinModule))`;
  return behindWrapper(PACKAGES_APART[bundle], () => `let loaded; ${wrapperOf(real)}`);
}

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
