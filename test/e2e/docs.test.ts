import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const read = (path) => readFileSync(path, 'utf8');
const entriesUnder = (folder) => readdirSync(folder, { recursive: true, withFileTypes: true });
const pathOf = ({ parentPath, name }) => join(parentPath, name);

test('each step that the demo suggests works', () => {
  const box = sandbox();
  const demo = box.run(['demo']);
  const env = { DRIVE_ROOT_LITTER_MOUNT_ROOT: /export \w+='(.+)'/.exec(demo.stdout)[1] };
  const steps = [...demo.stdout.split('Then:')[1].matchAll(/drive-litter (.+?) {2}/g)].map(([, args]) =>
    args.split(' '),
  );
  const [blame, ...rest] = steps.map((args) => box.run(args.includes('--apply') ? [...args, '--yes'] : args, { env }));

  expect(demo.status).toBe(0);
  expect(blame.stdout).toMatch(/1\. .*\n.*export MSYS_NO_PATHCONV/);
  expect(rest.map(({ status }) => status)).toEqual([0, 0, 0, 0]);
  expect(box.run([], { env }).stdout).toContain('registered worktree');
});

test('the architecture page lists exactly the layers of the source', () => {
  const listed = [...read('docs/contributing/architecture.md').matchAll(/^\| `(\S+)\/` /gm)].map(
    ([, folder]) => folder,
  );
  const folders = readdirSync('src', { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(listed.toSorted()).toEqual(folders.map(({ name }) => name).toSorted());
});

const anchorsIn = (page) =>
  [...read(page).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link between pages leads somewhere', () => {
  const pages = [
    'README.md',
    ...entriesUnder('docs')
      .filter((entry) => entry.name.endsWith('.md'))
      .map(pathOf),
  ];
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? resolve(dirname(page), file) : page;
      return existsSync(target) && (!anchor || anchorsIn(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
