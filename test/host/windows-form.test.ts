import { expect, test } from 'vitest';
import { toWindowsForm } from '../../src/host/windows-form.ts';
import { sandbox } from '../support/sandbox.ts';

const env = { TEMP: 'C:\\Users\\me\\Temp\\', USERPROFILE: 'C:\\Users\\me' };
const cygpath = async (path) => `C:\\Git${path.replaceAll('/', '\\')}`;
const convert = (text, variables = env, ask = cygpath) =>
  toWindowsForm(text, { env: variables, platform: 'win32' }, ask);

test.each([
  ['/d/x', 'D:\\x'],
  ['/d', 'D:\\'],
  ['/d/my work/', 'D:\\my work\\'],
  ['/mnt/d/x', 'D:\\x'],
  ['/cygdrive/D/x', 'D:\\x'],
  ['d:/x\\y', 'D:\\x\\y'],
  ['/tmp', 'C:\\Users\\me\\Temp'],
  ['/tmp/x', 'C:\\Users\\me\\Temp\\x'],
  ['/tmpfiles', 'C:\\Git\\tmpfiles'],
  ['/tmp/../etc', 'C:\\Git\\etc'],
  ['~/x', 'C:\\Users\\me\\x'],
  ['/usr/bin', 'C:\\Git\\usr\\bin'],
  ['//server/share/x', '\\\\server\\share\\x'],
  ['../a/b', '..\\a\\b'],
])('%s is %s', async (text, expected) => expect(await convert(text)).toBe(expected));

test('cygpath is asked about /tmp when TEMP is no Windows path', async () => {
  expect(await convert('/tmp/x', { TEMP: '/tmp' })).toBe('C:\\Git\\tmp\\x');
});

test.each([
  ['D:work', 'no slash after its drive'],
  ['\\d\\work', 'names no drive'],
  ['/home/me', 'cygpath did not convert'],
])('%s is never given back unconverted', async (text, cause) => {
  await expect(convert(text, env, async (path) => path)).rejects.toThrow(cause);
});

test.skipIf(process.platform === 'win32')('on another OS the command prints its input', () => {
  const box = sandbox();
  expect(box.run(['path', '-w', '/d/x', '1e3', '--', '-x']).stdout).toBe('/d/x\n1e3\n-x\n');
  expect(box.run(['path', '--json', '/d/\x1b']).json().paths).toEqual([{ input: '/d/\x1b', path: '/d/\x1b' }]);
  for (const args of [[], [''], ['/d/x', '/d/\x1b']])
    expect(box.run(['path', ...args])).toMatchObject({ status: 2, stdout: '' });
});
