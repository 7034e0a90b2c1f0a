// test/fixtures/msys-argv.jsonl records what the native program `probe` received from MSYS2 bash 5.2 (runtime 3.6.1).
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { conversionOf, received } from '../../src/shell/conversion.ts';
import { readCommands } from '../../src/shell/read.ts';

const rows = readFileSync(new URL('../fixtures/msys-argv.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

describe('the environment model', () => {
  const UNDECIDABLE = {
    'false && export MSYS_NO_PATHCONV=1; probe /d/probe': 'it turns on an exit status, so the export is taken to run',
  };
  const forms = rows.filter(({ kind }) => kind === 'form');
  const callsOf = (script) =>
    readCommands('bash', script)
      .commands.filter(({ program }) => program === 'probe')
      .map(({ args, env }) => args.map(({ value }) => received(value, env)));

  test.each(forms.filter(({ script }) => !(script in UNDECIDABLE)))('$script', ({ script, calls }) => {
    expect(callsOf(script)).toEqual(calls);
  });

  test.each(Object.entries(UNDECIDABLE))('errs towards refusing %s: %s', (script) => {
    expect(forms.find((row) => row.script === script).converted).toBe(true);
    expect(callsOf(script)).toEqual([['/d/probe']]);
  });
});

describe('the conversion model', () => {
  const args = rows.filter(({ kind }) => kind === 'arg');

  test.each(args)('knows whether $arg is changed', ({ arg, changed, received: actual }) => {
    const expected = !changed ? 'none' : actual.includes(';') && !arg.includes(';') ? 'list' : 'path';
    expect(conversionOf(arg).kind).toBe(expected);
  });

  const drivePaths = args.filter((row) => /\/[a-z]\//i.test(row.arg) && /[A-Z]:\/(?!Program)/.test(row.received));

  const switches = args.filter(({ arg }) => /^\/(?:\/[^/\\]+|[a-z]:[^\\]*|[a-z])$/i.test(arg));

  test.each([...drivePaths, ...switches])('turns $arg into $received', ({ arg, received: actual }) => {
    const tidy = (path) => path.replace(/(?:[/\\]\.(?=\/)|[/\\])+/g, '/');
    expect(tidy(received(arg, new Map()))).toBe(tidy(actual));
  });
});
