// `npm install -g <git URL>` leaves the global package folder as a link to its temporary clone, which it then
// deletes (npm/cli#8440). An empty folder in the link's place lets npm unpack the package properly.
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { _PACOTE_NO_PREPARE_, npm_config_global, npm_config_global_prefix, npm_package_name } = process.env;

if (_PACOTE_NO_PREPARE_ && npm_config_global === 'true') {
  const library = process.platform === 'win32' ? '' : 'lib';
  const installed = join(npm_config_global_prefix, library, 'node_modules', npm_package_name);
  const isLink = lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && realpathSync(installed) === realpathSync('.')) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
