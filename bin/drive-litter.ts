#!/usr/bin/env node
const args = process.argv.slice(2);

void import('../src/cli/main.ts').then(({ main }) => main(args));
