import { isAscii } from 'node:buffer';
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { HOOK_NAMES, type HookName } from '../src/agents/agent.ts';
import { WRAPPER } from '../src/bundles/code-cache.ts';
import { writeCodeCaches } from '../src/bundles/write-code-caches.ts';
import {
  lazyDecoder,
  lazyJsonc,
  lazyStringWidth,
  leavingOut,
  PACKAGES_APART,
  readerApart,
  withoutUnusedPatterns,
} from './lazy-packages.ts';
import { thirdPartyNotices } from './notices.ts';

const { version } = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string };

/** cmd's reader is too small to be worth a file. */
const SHELLS_APART = ['bash', 'powershell'];

/** The file in src/hooks that each hook starts from. */
const HOOK_FILES: Record<HookName, string> = {
  'session-start': 'start-note',
  'pre-tool-use': 'pre-tool-use',
  'post-tool-use': 'post-tool-use',
};

/** Only the CLI reads or writes these of an agent's. */
const SETUP_FILES = ['settings', 'transcript'];

const CACHED: BuildOptions = { banner: { js: WRAPPER.banner }, footer: { js: WRAPPER.footer } };

/** Every hook call pays for these bundles' size. The others keep their names, for the stack in a bug report. */
const SMALL: BuildOptions = { ...CACHED, minifyIdentifiers: true };

async function bundle(entry: string, name: string, options: BuildOptions = {}): Promise<string[]> {
  const { metafile } = await build({
    entryPoints: [entry],
    outfile: `dist/${name}.cjs`,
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
  if (!isAscii(readFileSync(`dist/${name}.cjs`))) throw new Error(`dist/${name}.cjs is not ASCII, as loadBundle needs`);
  return Object.keys(metafile?.inputs ?? {});
}

// V8 would take an old code cache for any new bundle of the same length.
rmSync('dist', { recursive: true, force: true });
const readers = SHELLS_APART.map(readerApart);
// The readers come first, to learn what they need from the bundle that loads them.
const readerFiles = await Promise.all(
  readers.map(({ entry, name, inReader }) => bundle(entry, name, { ...SMALL, plugins: [inReader] })),
);
const otherFiles = await Promise.all([
  bundle('bin/drive-litter.ts', 'drive-litter'),
  ...HOOK_NAMES.map((hook) => {
    const others = HOOK_NAMES.flatMap((other) => (other === hook ? [] : HOOK_FILES[other]));
    const plugins = [
      lazyDecoder,
      lazyJsonc,
      lazyStringWidth,
      withoutUnusedPatterns,
      leavingOut([...others, ...SETUP_FILES]),
      ...readers.map(({ inHook }) => inHook),
    ];
    return bundle('src/hooks/main.ts', hook, { ...SMALL, plugins });
  }),
  ...Object.entries(PACKAGES_APART).map(([name, entry]) => bundle(entry, name, SMALL)),
  bundle('src/agents/opencode/plugin.ts', 'opencode'),
  // It lies in the user's home for them to read, and starts on whichever Node a project has picked.
  bundle('src/hooks/relay.ts', 'relay', {
    target: 'node14.18',
    minifyWhitespace: false,
    minifySyntax: false,
    logOverride: { 'commonjs-variable-in-esm': 'silent' },
  }),
  bundle('src/cli/main.ts', 'cli', {
    ...CACHED,
    inject: ['scripts/module-url.ts'],
    plugins: [lazyStringWidth, withoutUnusedPatterns],
    define: { 'import.meta.url': 'moduleUrl', PACKAGE_VERSION: JSON.stringify(version) },
  }),
]);

chmodSync('dist/drive-litter.cjs', 0o755);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices([...readerFiles, ...otherFiles].flat()));
await writeCodeCaches(resolve('dist'));
