import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { windowsDrive } from '../../support/windows.ts';
import { MODEL_PORT } from '../clients/clients.ts';
import { USER, WINDOWS_CLIENTS } from './clients.ts';

const PREFIX = `C:\\Users\\${USER}\\AppData\\Roaming\\npm`;
export const HOST_PREFIX = join(process.env.WINEPREFIX, 'drive_c/users', USER, 'AppData/Roaming/npm');

/** A drive with a home and a project whose names have a space, one old phantom, and the package as npm installs it. */
export function windowsMachine() {
  const drive = windowsDrive();
  const [root, homePath, project] = [`${drive.letter}:\\`, `Users/${USER}`, 'repos/my app'];
  const home = `${root}Users\\${USER}`;
  const phantom = `${drive.letter.toLowerCase()}/work`;
  for (const folder of [phantom, 'work', project, `${homePath}/AppData/Local/Temp`])
    drive.write(`${folder}/README`, 'x');
  drive.git(project, 'init');
  const env = {
    SystemRoot: 'C:\\windows',
    SystemDrive: 'C:',
    ComSpec: 'C:\\windows\\system32\\cmd.exe',
    PATHEXT: '.COM;.EXE;.BAT;.CMD',
    ProgramFiles: 'C:\\Program Files',
    ProgramData: 'C:\\ProgramData',
    Path: `C:\\windows\\system32;C:\\node;C:\\git\\bin;C:\\Program Files\\PowerShell\\7;${PREFIX}`,
    USERPROFILE: home,
    APPDATA: `${home}\\AppData\\Roaming`,
    LOCALAPPDATA: `${home}\\AppData\\Local`,
    TEMP: `${home}\\AppData\\Local\\Temp`,
    TMP: `${home}\\AppData\\Local\\Temp`,
    CLAUDE_CONFIG_DIR: `${home}\\.claude`,
    // Codex asks Windows for the home, and does not read USERPROFILE.
    CODEX_HOME: `${home}\\.codex`,
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
    NO_COLOR: '1',
  };
  const options = (more = {}) => ({ cwd: project, only: { ...env, ...more } });
  const powershell = (script) => drive.powershell(script, options());

  if (!existsSync(HOST_PREFIX)) {
    const { status, stdout, stderr } = powershell(
      `npm install --global --offline --no-audit --no-fund --prefix "${PREFIX}" C:\\ProgramData\\drive-litter.tgz`,
    );
    expect([status, existsSync(join(HOST_PREFIX, 'drive-litter.ps1'))], stdout + stderr).toEqual([0, true]);
  }

  return {
    drive,
    root,
    project,
    phantom,
    powershell,
    /** Through npm's .cmd shim. */
    run: (line) => drive.inConsole('cmd', ['/d', '/c', 'drive-litter', ...line.split(' ')], options()),

    configure(name) {
      const { homeFiles = {} } = WINDOWS_CLIENTS[name];
      for (const [path, content] of Object.entries(homeFiles)) drive.write(`${homePath}/${path}`, content);
    },

    /** Has the model take `steps`. `heard` is the whole conversation, and `made` lists the project's files. */
    session: (name, steps, more = {}) => {
      const client = WINDOWS_CLIENTS[name];
      cpSync(new URL('../clients/scripted-model.mjs', import.meta.url), drive.at('tool/scripted-model.mjs'));
      const requests = drive.write('tool/script.json.requests');
      drive.write('tool/script.json', JSON.stringify(steps));
      const program = `C:/${client.folder}/node_modules/${client.program}`.replaceAll('/', '\\');
      const model = [`${root}tool\\scripted-model.mjs`, `${MODEL_PORT}`, `${root}tool\\script.json`];
      const start = [...(program.endsWith('.js') ? ['node'] : []), program, ...client.args(root), ...(more.args ?? [])];
      const { status, stdout, stderr } = drive.inConsole(
        'node',
        [...model, ...start],
        options({ ...client.env, ...more.env }),
      );
      expect(status, stdout + stderr).toBe(0);
      const lines = readFileSync(requests, 'utf8').split('\n');
      const heard = lines.reduce((longest, line) => (line.length > longest.length ? line : longest));
      return { heard, made: readdirSync(drive.at(project)) };
    },
  };
}
