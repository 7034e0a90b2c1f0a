import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { build, type Plugin } from 'esbuild';
import { thirdPartyNotices } from './notices.ts';

const { version } = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string };

const bundles = { 'drive-litter': 'bin/drive-litter.ts', hooks: 'src/hooks/main.ts', cli: 'src/cli/main.ts' };

/** Keeps the hooks and the CLI out of the entry, so that a hook call never parses the CLI's code. */
const separateBundles: Plugin = {
  name: 'separate-bundles',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\.\/src\/\w+\/main\.ts$/ }, ({ path }) => ({
      path: `./${path.split('/')[2]}.cjs`,
      external: true,
    }));
  },
};

const { metafile } = await build({
  entryPoints: bundles,
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  // A real import() would start Node's ES module loader, which costs more than a hook may.
  supported: { 'dynamic-import': false },
  inject: ['scripts/module-url.ts'],
  define: { 'import.meta.url': 'moduleUrl', PACKAGE_VERSION: JSON.stringify(version) },
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: 'none',
  plugins: [separateBundles],
  metafile: true,
});

chmodSync('dist/drive-litter.cjs', 0o755);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(Object.keys(metafile.inputs)));
