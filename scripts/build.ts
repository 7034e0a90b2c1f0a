import { isAscii } from 'node:buffer';
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { writeCodeCaches } from '../src/bundles/write-code-caches.ts';
import { lazyDecoder, lazyStringWidth, withoutSetup } from './lazy-packages.ts';
import { thirdPartyNotices } from './notices.ts';

const { version } = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string };

/** Apart, so that a hook call never loads the CLI's code. */
const BUNDLES: Record<string, BuildOptions> = {
  'bin/drive-litter.ts': { outfile: 'dist/drive-litter.cjs' },
  // Every hook call pays for this bundle's size. The others keep their names, for the stack in a bug report.
  'src/hooks/main.ts': { outfile: 'dist/hooks.cjs', minifyIdentifiers: true, plugins: [lazyDecoder, withoutSetup] },
  'src/agents/opencode/plugin.ts': { outfile: 'dist/opencode.cjs', plugins: [withoutSetup] },
  'src/cli/main.ts': {
    outfile: 'dist/cli.cjs',
    inject: ['scripts/module-url.ts'],
    plugins: [lazyStringWidth],
    define: { 'import.meta.url': 'moduleUrl', PACKAGE_VERSION: JSON.stringify(version) },
  },
};

async function bundle([entry, options]: [string, BuildOptions]): Promise<string[]> {
  const { metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20.19',
    mainFields: ['module', 'main'],
    supported: {
      // A real import() would start Node's ES module loader, which costs more than a hook may.
      'dynamic-import': false,
      // V8 builds the tables of such a literal while it parses, even if it is never used.
      'regexp-unicode-property-escapes': false,
    },
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    legalComments: 'none',
    ...options,
    metafile: true,
  });
  return Object.keys(metafile?.inputs ?? {});
}

// V8 would take an old code cache for any new bundle of the same length.
rmSync('dist', { recursive: true, force: true });
const bundledFiles = await Promise.all(Object.entries(BUNDLES).map(bundle));
for (const file of ['dist/hooks.cjs', 'dist/cli.cjs']) {
  if (!isAscii(readFileSync(file))) throw new Error(`Write \\u escapes in the regular expressions of ${file}`);
}

chmodSync('dist/drive-litter.cjs', 0o755);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(bundledFiles.flat()));
await writeCodeCaches(resolve('dist'));
