// download.ts RIG   Puts the clients and our own tarball on the rig's C:, since the tests have no network.
import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { installOnce } from '../clients/clients.ts';
import { CHOSEN, USER, WINDOWS_CLIENTS } from './clients.ts';

const driveC = join(process.argv[2], 'prefix', 'drive_c');
for (const name of CHOSEN) {
  const client = WINDOWS_CLIENTS[name];
  // --force only lets npm unpack a package that is marked for another system.
  installOnce(client, join(driveC, client.folder), ['--force', '--os=win32', '--cpu=x64']);
}

const folder = join(driveC, 'ProgramData');
mkdirSync(folder, { recursive: true });
const packed = execFileSync('npm', ['pack', '--silent', '--ignore-scripts', '--pack-destination', folder]);
renameSync(join(folder, packed.toString().trim()), join(folder, 'drive-litter.tgz'));
// The first test installs the new tarball there.
rmSync(join(driveC, 'users', USER), { recursive: true, force: true });
