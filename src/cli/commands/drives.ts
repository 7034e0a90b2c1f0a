import { listVolumes } from '../../host/drive-details.ts';
import { driveLines } from '../../report/drives-text.ts';
import { NOT_WINDOWS } from '../../report/scan-text.ts';
import { describeDrives } from '../../scan/drive-list.ts';
import { defineCommand, EXIT } from '../command.ts';
import { openScope } from '../scope.ts';
import { JSON_OPTION } from '../shared-options.ts';

export const drivesCommand = defineCommand({
  usage: 'drives',
  summary: 'List the drives that a scan would read',
  options: (cli) => cli.options(JSON_OPTION),
  examples: [['drives', 'Letter, label, kind, file system, size and free space']],
  async run({ json }, context) {
    const { mounted } = (await openScope({}, context)).scanner.machine;
    const drives = mounted.length > 0 ? describeDrives(mounted, await listVolumes()) : [];
    if (json) context.terminal.printJson({ drives });
    else context.terminal.print(drives.length > 0 ? driveLines(drives) : NOT_WINDOWS);
    return EXIT.ok;
  },
});
