// Runs the program that start.json describes. Under Wine, PowerShell exits 0 and does nothing unless it has a console,
// and a hidden child gets one.
const { spawn } = require('node:child_process');
const { readFileSync, writeSync } = require('node:fs');
const path = require('node:path');

const { program, args, env = process.env } = JSON.parse(readFileSync(path.join(__dirname, 'start.json'), 'utf8'));
// Node 22 aborts in a console that has no title (nodejs/node#58695).
const child = spawn(program, args, { env: { ...env, NODE_OPTIONS: '--title=node' }, windowsHide: true });
child.stdin.end();
child.stdout.on('data', (data) => writeSync(1, data));
child.stderr.on('data', (data) => writeSync(2, data));
child.on('close', (status) => process.exit(status ?? 1));
