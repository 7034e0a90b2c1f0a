import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

test.each([
  [['claen'], 'There is no command claen\nDid you mean clean?'],
  [['guard', 'chek'], 'There is no command guard chek\nDid you mean check?'],
])('%j gets a suggestion', (args, message) => {
  expect(sandbox().run(args)).toMatchObject({ status: 2, stdout: '', stderr: `drive-litter: ${message}\n` });
});

test.each([
  [['scan', '--since', 'soon', '--json'], expect.stringContaining('30m')],
  [['--json', '--nonsense'], expect.stringContaining('--help')],
  [['path', '--json'], null],
])('the error of %j is JSON as well as a line', (args, hint) => {
  const { status, stderr, json } = sandbox().run(args);
  expect(json()).toEqual({ schemaVersion: 1, error: { message: expect.any(String), hint } });
  expect([status, stderr]).toEqual([2, expect.stringContaining(`drive-litter: ${json().error.message}\n`)]);
});

test('options with no command are those of a scan', () => {
  const box = sandbox();
  expect(box.run(['--drives', 'C', '--json']).json().status).toBe('clean');
});
