// Wine reports success for a link that it has not made, so a test is skipped at the point where it asks for one.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { skipTest } from './sandbox.ts';

fs.symlinkSync = () => skipTest('Wine has no links');
syncBuiltinESMExports();
