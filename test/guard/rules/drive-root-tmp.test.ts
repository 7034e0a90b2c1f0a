import { describe } from 'vitest';
import { casesFor } from '../../support/guard.ts';

const env = { TEMP: 'C:\\Users\\me\\Temp' };
const { denies, allows } = casesFor('drive-root-tmp', { env });

denies([
  ['echo a > /c/tmp/x', 'echo a > /tmp/x'],
  ['ls > /c/tmp/x; cat /c/tmp/x /tmp/y; cat /c/tmp/z', 'ls > /tmp/x; cat /tmp/x /tmp/y; cat /c/tmp/z'],
  ['mkdir -p C:/TMP', 'mkdir -p /tmp'],
  ["cp a 'C:\\tmp\\x'", "cp a '/tmp/x'"],
  ['git clone url /d/tmp/x', 'git clone url /tmp/x'],
  ['cd /c/tmp && touch x', 'cd /tmp && touch x'],
  ['cd /c && mkdir tmp', 'cd /c && mkdir /tmp'],
  ['ls > ../tmp/x', 'ls > /tmp/x'],
  'cd /c/tmp; touch $PWD/x',
  ['cd /c/tmp && git clone url', 'cd /tmp && git clone url'],
  ['git -C /c/tmp init', 'git -C /tmp init'],
  ['PS> cd /tmp; tar xf a.tar', 'cd "$env:TEMP"; tar xf a.tar'],
  ['mktemp -d /c/tmp/x.XXXX', 'mktemp -d /tmp/x.XXXX'],
  'mktemp -p /c/tmp',
  'PS> robocopy /MIR src C:\\tmp\\x',
  'PS> robocopy src /tmp /MIR',
  'PS> xcopy /e/y src C:\\tmp\\x',
  'PS> wget url -OutFile C:\\tmp\\x',
  'PS> scp host:a /tmp/x',
  'PS> scp host:a C:/tmp/x',
  'scp a h:b >C:/tmp/log',
  'cmd //c md /c/tmp/x',
  ['MSYS_NO_PATHCONV=1 git init /tmp/x', 'MSYS_NO_PATHCONV=1 git init "$(cygpath -m /tmp)/x"'],
  [`python -c "open('/tmp/x','w')"`, `python -c "open('$(cygpath -m /tmp)/x','w')"`],
  [`python <<'EOF'\nopen('/tmp/x','w')\nEOF`, `python <<'EOF'\nopen('C:/Users/me/Temp/x','w')\nEOF`],
  ['PS> ni "C:\\tmp\\$name"', 'ni "$env:TEMP\\$name"'],
  `python -c "open('C:\\\\\\\\tmp\\\\\\\\x','w')"`,
  `T=$(mktemp -d); python -c "open('$T/x','w')"`,
  ['cmd //c "mkdir C:\\tmp\\x"', 'cmd //c "mkdir %TEMP%\\x"'],
  'tar -xf a.tar -C /c/tmp',
  ['PS> Set-Content /tmp/x a', 'Set-Content "$env:TEMP/x" a'],
  ["PS> mkdir 'C:\\tmp\\my x'", 'mkdir "$env:TEMP/my x"'],
  'PS> git log > \\tmp\\x',
  'PS> $out = "C:\\tmp"; git clone url "$out\\x"',
  ['Write /tmp/x', 'C:\\Users\\me\\Temp\\x'],
  'Write \\tmp\\x',
  'Write C:\\tmp\\x',
]);

allows([
  'echo a > /tmp/x',
  'git clone url /tmp/x',
  'cat /c/tmp/x',
  'build="gcc -o /tmp/x"; $build',
  'cp /c/tmp/x .',
  'rm -rf /c/tmp/x',
  'mkdir D:/a/tmp /c/tmpfiles tmp',
  'echo C:/tmp',
  `python -c "open('/tmp/x').read()"`,
  `node -e "fs.mkdirSync(__dirname + '/tmp')"`,
  `python -c "os.makedirs(os.getcwd() + '/tmp/x')"`,
  `node -e "const temp = process.env.TEMP || '/tmp'; fs.mkdirSync(temp + '/x')"`,
  `python -c "temp = gettempdir() if os.name == 'nt' else '/tmp'; os.mkdir(temp + '/x')"`,
  `python -c "sftp.open('/tmp/x', 'w')"`,
  'MSYS_NO_PATHCONV=1 docker run image touch /tmp/x',
  'PS> Get-Content C:\\tmp\\x',
  'PS> mkdir $env:TEMP\\tmp',
  'PS> wsl touch /tmp/x',
  'PS> plink host curl -o /tmp/x url',
  'PS> nerdctl run image curl -o /tmp/x url',
  'rsync -a src out --exclude /c/tmp',
  'cd /c/tmp && git clone url /d/app',
  'cd /c/tmp && curl -o - url | tar cf - a',
  'cd /c/tmp && ps -o pid && az group list -o table',
  'PS> scp a h:/tmp/a',
  'scp a d:/tmp/a',
  'rsync -a src/ h:/tmp/a',
  'cd /c/tmp && scp a me@host.example:b && docker cp a my-box:/b',
  'PS> cd C:\\tmp; npm test 2>nul',
  'Write D:\\a\\tmp\\x',
]);

describe('with no temp folder or current folder to go by', () => {
  casesFor('drive-root-tmp', { cwd: undefined }).denies([`node -e "fs.mkdirSync('/tmp/x')"`, 'Write /tmp/x']);
});

describe('a sink that is kept on purpose', () => {
  const ignoring = casesFor('drive-root-tmp', { env: { DRIVE_ROOT_LITTER_IGNORE_SINKS: 'foo, TMP' } });
  ignoring.allows(['mkdir /c/tmp/x', 'Write /tmp/x']);
  const configured = casesFor('drive-root-tmp', { config: { ignore: ['C:\\tmp\\hive'] } });
  configured.allows(['mkdir /c/tmp/hive/x']);
  configured.denies(['mkdir /c/tmp/other']);
  const inside = casesFor('drive-root-tmp', { cwd: 'C:\\tmp\\app' });
  inside.allows(['touch x', 'Write C:\\tmp\\app\\x']);
  inside.denies(['touch /c/tmp/x']);
});
