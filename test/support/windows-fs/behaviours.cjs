// What node:fs does on Windows and not on Linux or under Wine. Each is from the source named; none was seen on Windows.
// A call gets `at` (the path, its drive and the sandbox's traits), `next` (the call as it would be) and its arguments.
const { constants } = require('node:fs');
const paths = require('node:path');

const TEXTS = {
  EACCES: 'permission denied',
  EBUSY: 'resource busy or locked',
  EINVAL: 'invalid argument',
  EISDIR: 'illegal operation on a directory',
  EPERM: 'operation not permitted',
  EXDEV: 'cross-device link not permitted',
  UNKNOWN: 'unknown error',
};

function failure(code, syscall, path, dest) {
  const message = `${code}: ${TEXTS[code]}, ${syscall} '${path}'${dest ? ` -> '${dest}'` : ''}`;
  return Object.assign(new Error(message), { code, syscall, path }, dest && { dest });
}

function fail(...details) {
  throw failure(...details);
}

/** One behaviour for the calls that open a file, given the flag that each would use. */
function onOpen(before) {
  const flagOf = (options, fallback) => options?.flag ?? fallback;
  return {
    openSync: (at, next, _, flag = 'r') => before(at, next, String(flag)),
    readFileSync: (at, next, _, options) => before(at, next, flagOf(options, 'r')),
    writeFileSync: (at, next, _, __, options) => before(at, next, flagOf(options, 'w')),
    appendFileSync: (at, next) => before(at, next, 'a'),
  };
}

function onStat(change) {
  const call = (at, next, _, options) => {
    const stats = next();
    return stats && Object.assign(stats, change(at, stats, options?.bigint ? BigInt : Number));
  };
  return { statSync: call, lstatSync: call };
}

const held = new Set();
let holds = 0;

function unlessHeld(syscall) {
  return (at, next, _, dest) => {
    const isHeld = held.delete(at.path) || at.has('inUse');
    return isHeld ? fail(['EBUSY', 'EPERM', 'EACCES'][holds++ % 3], syscall, at.path, dest) : next();
  };
}

function asListed(at, entry) {
  const child = at.child(String(entry.name));
  if (!child.isUnder('oneDrive') && !child.has('mounted')) return entry;
  return Object.assign(entry, { isSymbolicLink: () => true, isDirectory: () => false, isFile: () => false });
}

const isClosedRoot = (at) => at?.parent()?.has('adminOnly');

module.exports = [
  {
    name: "A drive's root cannot be made, even recursively",
    source: "Node's docs for fs.mkdir",
    mkdirSync: (at, next) => (at.isRoot && at.stats() ? fail('EPERM', 'mkdir', at.path) : next()),
  },
  {
    // The product makes its files exclusively and tests do not, so only the product has to wait.
    name: 'A virus scanner holds a new file for a moment, and a program an `inUse` one for good',
    source: "graceful-fs, polyfills.js; libuv's src/win/error.c",
    ...onOpen((at, next, flag) => {
      const result = next();
      if (flag.includes('x')) held.add(at.path);
      return result;
    }),
    copyFileSync(at, next, _, dest, mode) {
      next();
      if (mode & constants.COPYFILE_EXCL) held.add(at.other(dest)?.path);
    },
    renameSync: unlessHeld('rename'),
    unlinkSync: unlessHeld('unlink'),
  },
  {
    name: 'A rename neither leaves its drive nor replaces a folder',
    source: "libuv's fs__rename, which calls MoveFileExW without MOVEFILE_COPY_ALLOWED",
    renameSync(at, next, _, dest) {
      const to = at.other(dest);
      if (to && to.volume() !== at.volume()) fail('EXDEV', 'rename', at.path, dest);
      return to?.stats()?.isDirectory() ? fail('EPERM', 'rename', at.path, dest) : next();
    },
  },
  {
    name: 'Git hides a .git file, and a hidden file cannot be opened with w',
    source: "Node's docs on file system flags; Git's compat/mingw.c",
    ...onOpen((at, next, flag) => {
      const isHidden = /^w\+?$/.test(flag) && paths.basename(at.path) === '.git' && at.stats()?.isFile();
      return isHidden ? fail('EPERM', 'open', at.path) : next();
    }),
  },
  {
    name: "A new junction's target gains a separator",
    source: "libuv's fs__create_junction before 1.49.2",
    symlinkSync(_, next, target, path, type) {
      const gains = type === 'junction' && paths.isAbsolute(String(target)) && !String(target).endsWith(paths.sep);
      return gains ? next(Buffer.concat([Buffer.from(target), Buffer.from(paths.sep)]), path, type) : next();
    },
  },
  {
    name: "On D:, a Dev Drive, a path's dev is a part of its file id, though a handle's is right",
    source: 'libuv/libuv#4696, in libuv 1.49 and 1.50; the effect on ReFS is inferred',
    ...onStat((at, stats) => at.letter === 'd' && { dev: stats.ino }),
  },
  {
    name: 'A `mounted` volume looks like a plain folder, with another dev',
    source: "libuv's fs__readlink_handle and fs__stat_impl",
    ...onStat((at, _, number) => at.letter !== 'd' && at.isUnder('mounted') && { dev: number(1) }),
    fstatSync: (at, next, _, options) =>
      Object.assign(next(), at.isUnder('mounted') && { dev: options?.bigint ? 1n : 1 }),
  },
  {
    name: 'A listing calls every reparse point a link, as all that is in `oneDrive` is',
    source: "libuv's fs__scandir and fs__readdir",
    readdirSync: (at, next, _, options) =>
      options?.withFileTypes ? next().map((entry) => asListed(at, entry)) : next(),
    opendirSync(at, next) {
      const listing = next();
      const read = listing.readSync.bind(listing);
      listing.readSync = () => {
        const entry = read();
        return entry && asListed(at, entry);
      };
      return listing;
    },
  },
  {
    name: 'A small file in `oneDrive` takes no blocks, although it is on the disk',
    source: "libuv's fs__stat_assign_statbuf, which divides the allocation size by 512",
    ...onStat(
      (at, stats, number) => stats.isFile() && stats.size < 512 && at.isUnder('oneDrive') && { blocks: number(0) },
    ),
  },
  {
    name: 'A `cloudOnly` file takes no space, and opening it downloads it',
    source: "Microsoft's description of the Cloud Files API, from memory; libuv's st_blocks",
    ...onStat((at, stats, number) => stats.isFile() && at.has('cloudOnly') && { blocks: number(0) }),
    ...onOpen((at, next) => {
      if (at.has('cloudOnly')) at.noteDownload();
      return next();
    }),
  },
  {
    name: 'A `wslLink` can be listed, renamed and deleted, but not examined',
    source: 'libuv/libuv#4994, before libuv 1.52',
    lstatSync: (at, next) => (at.has('wslLink') ? fail('EACCES', 'lstat', at.path) : next()),
    statSync: (at, next) => (at.has('wslLink') ? fail('EACCES', 'stat', at.path) : next()),
    readlinkSync: (at, next) => (at.has('wslLink') ? fail('EINVAL', 'readlink', at.path) : next()),
  },
  {
    name: 'A `ramDisk` cannot give a native real path',
    source: 'nodejs/node#6861',
    nativeRealpath: (at, next) => (at.isUnder('ramDisk') && at.stats() ? fail('EISDIR', 'realpath', at.path) : next()),
  },
  {
    name: 'A drive with `noMedia` fails with the code UNKNOWN',
    source: "libuv's src/win/error.c, which has no entry for ERROR_NOT_READY",
    readdirSync: (at, next) => (at.isUnder('noMedia') ? fail('UNKNOWN', 'scandir', at.path) : next()),
    readdir: (at, next, ...args) =>
      at.isUnder('noMedia') ? process.nextTick(args.at(-1), failure('UNKNOWN', 'scandir', at.path)) : next(),
    ...onStat((at) => at.isUnder('noMedia') && fail('UNKNOWN', 'stat', at.path)),
  },
  {
    name: 'In an `adminOnly` root, a standard user can make a folder but no file',
    source: 'The default permissions of C:\\, as third parties describe them',
    ...onOpen((at, next, flag) => (/[wa]/.test(flag) && isClosedRoot(at) ? fail('EPERM', 'open', at.path) : next())),
    copyFileSync: (at, next, _, dest) =>
      isClosedRoot(at.other(dest)) ? fail('EPERM', 'copyfile', at.path, dest) : next(),
    renameSync: (at, next, _, dest) =>
      isClosedRoot(at.other(dest)) && at.stats()?.isFile() ? fail('EPERM', 'rename', at.path, dest) : next(),
  },
];
