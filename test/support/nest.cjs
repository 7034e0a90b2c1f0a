// nest.cjs make|remove FOLDER DEPTH: folders named n, one in the other, with a file in the last.
// It works a stretch at a time, from the bottom up, since no call takes a path that long.
const { mkdirSync, renameSync, rmSync, writeFileSync } = require('node:fs');
const path = require('node:path');

const STRETCH = 100;
const [action, folder, depth] = process.argv.slice(2);
const [top, aside] = [path.join(folder, 'n'), path.join(folder, 'aside')];
const bottom = path.join(folder, ...Array(STRETCH).fill('n'));

if (action === 'make') {
  mkdirSync(bottom, { recursive: true });
  writeFileSync(path.join(bottom, 'only'), 'only here');
}
for (let levels = STRETCH; levels < Number(depth); levels += STRETCH) {
  if (action === 'make') {
    renameSync(top, aside);
    mkdirSync(bottom, { recursive: true });
    renameSync(aside, path.join(bottom, 'n'));
  } else {
    renameSync(path.join(bottom, 'n'), aside);
    rmSync(top, { recursive: true });
    renameSync(aside, top);
  }
}
