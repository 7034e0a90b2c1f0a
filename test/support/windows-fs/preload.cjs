// Gives node:fs the behaviours of Windows on the drives of every sandbox. Vitest loads it into each test file, and a
// sandbox's environment into each Node process. On Windows itself the sandbox's drives are folders, so it is needed too.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const paths = require('node:path');

const ON_A_DRIVE = /^((.*[/\\]drive-litter-test-\w+)[/\\]drives[/\\][a-z])(?=[/\\]|$)/i;
/** In a sandbox's folder: the traits of its entries by file id, so that a trait moves with its entry. */
const TRAITS_FILE = 'windows-traits.json';
const DOWNLOADS_FILE = 'windows-downloads.txt';

/** Above zero inside Node's own functions and this file's, whose calls to node:fs are left as they are. */
let depth = 0;
const traitsBySandbox = new Map();
const openEntries = new Map();

function plainly(call) {
  depth++;
  try {
    return call();
  } finally {
    depth--;
  }
}

function orUndefined(call) {
  try {
    return plainly(call);
  } catch {
    return undefined;
  }
}

const statsOf = (path) => orUndefined(() => fs.lstatSync(path, { bigint: true, throwIfNoEntry: false }));

function traitsIn(sandbox) {
  if (!traitsBySandbox.has(sandbox))
    traitsBySandbox.set(
      sandbox,
      orUndefined(() => JSON.parse(fs.readFileSync(paths.join(sandbox, TRAITS_FILE)))) ?? {},
    );
  return traitsBySandbox.get(sandbox);
}

/** Undefined for anything that is not on a sandbox's drive. */
function entryOf(target) {
  if (typeof target === 'number') return openEntries.get(target);
  const path = paths.resolve(String(target));
  const [, root, sandbox] = ON_A_DRIVE.exec(path) ?? [];
  if (!root) return undefined;
  const traits = traitsIn(sandbox);
  const entry = {
    path,
    sandbox,
    letter: root.at(-1).toLowerCase(),
    isRoot: path === root,
    stats: () => statsOf(path),
    volume: () => orUndefined(() => fs.realpathSync(root)),
    parent: () => entryOf(paths.dirname(path)),
    child: (name) => entryOf(paths.join(path, name)),
    other: entryOf,
    has: (trait) => traits[trait]?.includes(String(statsOf(path)?.ino)) ?? false,
    isUnder: (trait) => trait in traits && (entry.has(trait) || (!entry.isRoot && entry.parent().isUnder(trait))),
    noteDownload: () => plainly(() => fs.appendFileSync(paths.join(sandbox, DOWNLOADS_FILE), `${path}\n`)),
  };
  return entry;
}

function wrap(name, original, calls) {
  return (...args) => {
    const at = depth === 0 && entryOf(args[name === 'symlinkSync' ? 1 : 0]);
    if (!at) return original(...args);
    const from = (index, given) =>
      index === calls.length
        ? plainly(() => original(...given))
        : calls[index](at, (...changed) => from(index + 1, changed.length > 0 ? changed : given), ...given);
    return from(0, args);
  };
}

/** Keeps each descriptor's path. */
const BOOKKEEPING = {
  openSync(at, next) {
    const descriptor = next();
    openEntries.set(descriptor, at);
    return descriptor;
  },
  closeSync(_, next, descriptor) {
    openEntries.delete(descriptor);
    return next();
  },
};

function install() {
  const behaviours = [...require('./behaviours.cjs'), BOOKKEEPING];
  for (const name of new Set(behaviours.flatMap(Object.keys))) {
    const calls = behaviours.map((behaviour) => behaviour[name]).filter((call) => typeof call === 'function');
    const [holder, key] = name === 'nativeRealpath' ? [fs.realpathSync, 'native'] : [fs, name];
    if (calls.length > 0) holder[key] = wrap(name, holder[key], calls);
  }
  for (const name of ['rmSync', 'cpSync']) {
    const original = fs[name];
    fs[name] = (...args) => plainly(() => original(...args));
  }
  syncBuiltinESMExports();
}

function giveTrait(path, trait) {
  const { sandbox } = entryOf(path);
  const traits = traitsIn(sandbox);
  traits[trait] = [...(traits[trait] ?? []), String(statsOf(path).ino)];
  fs.writeFileSync(paths.join(sandbox, TRAITS_FILE), JSON.stringify(traits));
}

function downloadsIn(sandbox) {
  const text = orUndefined(() => fs.readFileSync(paths.join(sandbox, DOWNLOADS_FILE), 'utf8')) ?? '';
  return text.split('\n').filter(Boolean);
}

install();
module.exports = { giveTrait, downloadsIn };
