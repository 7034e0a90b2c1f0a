// Through Node's own loader, so that a test and its sandbox share one copy.
import { createRequire } from 'node:module';

createRequire(import.meta.url)('./preload.cjs');
