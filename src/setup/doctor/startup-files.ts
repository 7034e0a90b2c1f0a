import { readStartupFiles } from '../../guard/startup-files.ts';
import type { Environment } from '../../host/environment.ts';
import { counted } from '../../report/format.ts';
import { type ScopedSettings, variableIn } from './agent-settings.ts';
import { orOk, suppressorChecks } from './suppressors.ts';
import type { Check } from './text.ts';

const topic = 'startup-files';

export async function checkStartupFiles(environment: Environment, settings: ScopedSettings[]): Promise<Check[]> {
  const named = ['BASH_ENV', 'CLAUDE_ENV_FILE'].flatMap((name) => [
    environment.env[name],
    ...settings.map((file) => variableIn(file, name)),
  ]);
  const { count, exports, unreadable } = await readStartupFiles(
    environment,
    named.filter((path) => typeof path === 'string'),
  );
  const found = [
    ...exports.flatMap(({ file, name }) =>
      suppressorChecks(topic, (one) => (one === name ? '1' : undefined), `by ${file}`),
    ),
    ...unreadable.map(
      ({ file, reason }): Check => ({ topic, status: 'problem', message: `Cannot read ${file}: ${reason}` }),
    ),
  ];
  return orOk(found, topic, `Read ${counted(count, 'shell start-up file')}; nothing turns conversion off`);
}
