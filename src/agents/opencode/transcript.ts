import { join } from 'node:path';
import { homeFolder } from '../../host/environment.ts';
import type { TranscriptFormat } from '../recorded-call.ts';

export const transcripts: TranscriptFormat = {
  places: (_home, environment) => [
    join(environment.env.XDG_DATA_HOME || join(homeFolder(environment), '.local', 'share'), 'opencode', 'opencode.db'),
  ],
  whyUnread: 'it keeps them in an SQLite database',
};
