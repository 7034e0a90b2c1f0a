import { hostname } from 'node:os';
import { join } from 'node:path';
import { MOUNT_ROOT_VARIABLE } from '../../host/drive-source.ts';
import { homeFolder } from '../../host/environment.ts';
import { UserError } from '../../host/errors.ts';
import { exists } from '../../host/file-system.ts';
import type { QuarantineSummary } from '../../remediate/store/runs.ts';
import { childrenDocument, scanDocument, topLitterDocument } from '../../report/scan-json.ts';
import {
  interruptedRunLines,
  joinParagraphs,
  quarantineLines,
  type ScanView,
  scanLines,
  topLitterLines,
} from '../../report/scan-text.ts';
import { canRescue } from '../../scan/destination.ts';
import { QUARANTINE_FOLDER } from '../../scan/finding.ts';
import type { Machine } from '../../scan/machine.ts';
import { litterAtTop } from '../../scan/project/top.ts';
import { drivesIn, type Scope, scan } from '../../scan/scan.ts';
import { defineCommand, EXIT_FOR_STATUS } from '../command.ts';
import { type OpenScope, openScope, SCOPE_OPTIONS, scopeArguments } from '../scope.ts';
import { JSON_OPTION, VERBOSE_OPTION } from '../shared-options.ts';

declare const PACKAGE_VERSION: string;

const EPILOGUE = [
  'Exit codes: 0 clean, 1 litter, 2 error, 3 nothing found but not everything could be read.',
  `Under WSL, set ${MOUNT_ROOT_VARIABLE}=/mnt. To try it on any OS, run: drive-litter demo`,
].join('\n');

const TRACKING_OPTIONS = {
  staged: {
    type: 'boolean',
    conflicts: ['tracked', 'since'],
    describe: "In a project: only the names that git's index adds, as a pre-commit check",
  },
  tracked: { type: 'boolean', conflicts: 'since', describe: 'In a project: report the litter that git tracks too' },
} as const;

export const scanCommand = defineCommand({
  usage: ['scan [paths..]', '$0 [paths..]'],
  summary: 'Report litter and what it holds; changes nothing',
  options: (cli) =>
    cli
      // Yargs does not record that the default command's positional is a list.
      .array('paths')
      .positional('paths', {
        type: 'string',
        array: true,
        describe: 'Findings, parts of them or worktrees to look into, or a project to search; * matches within a name',
        defaultDescription: 'every finding',
      })
      .options({ ...SCOPE_OPTIONS, ...TRACKING_OPTIONS, ...VERBOSE_OPTION, ...JSON_OPTION })
      .epilogue(EPILOGUE),
  examples: [
    ['scan', 'Scan the root of every drive'],
    ['scan C:/tmp', 'List what one finding holds, largest first'],
    ['scan --drives C,D --json', 'Scan two drives, for a script'],
    ['scan --since 2h', 'What a recent run left behind'],
    ['scan .', 'Find mangled names inside this project'],
    ['scan . --staged', 'Check the names that a commit would add'],
  ],
  async run(options, context) {
    const { terminal } = context;
    const { paths: typed = [], json, verbose } = options;
    const tracking = options.staged ? 'staged' : options.tracked ? 'tracked' : undefined;
    const opened = await openScope(options, context);
    const project = options.project === undefined ? await projectAmong(opened, typed) : undefined;
    const paths = project ? [] : typed;
    if (tracking && !project && options.project === undefined)
      throw new UserError(`--${tracking} needs a project`, `Try: drive-litter scan . --${tracking}`);
    if (tracking && paths.length > 0) throw new UserError(`--${tracking} checks the whole project, and takes no PATH`);
    const {
      scanner,
      scope: where,
      withProgress,
    } = project ? await openScope({ ...options, project }, context) : opened;
    const [{ machine }, scope] = [scanner, { ...where, tracking } satisfies Scope];
    const view: ScanView = {
      style: terminal.style,
      now: Date.now(),
      scopeArguments: scopeArguments(scope),
      disks: machine,
      verbose,
      interactive: !json && terminal.interactive,
      canRescue: (hostPath, intendedPath) => canRescue(machine, hostPath, intendedPath, scope.project?.hostPath),
    };

    if (paths.length > 0) {
      const { Selection } = await import('../../selection/selection.ts');
      const { contentsOf } = await import('../../selection/contents.ts');
      const { CHILDREN_SHOWN, inspectionLines } = await import('../../report/scan-children-text.ts');
      const selection = new Selection(scanner, scope, true);
      const findings = await withProgress(async () => selection.items(await selection.named(paths)));
      const contents = await withProgress(() =>
        contentsOf(selection.scanner, findings, json || verbose ? undefined : CHILDREN_SHOWN),
      );
      const skipped = findings.flatMap(({ ignored }) => ignored.map((path) => ({ path, reason: 'ignored' as const })));
      if (json) {
        terminal.printJson({
          ...provenance(view.now),
          ...scanDocument({ status: 'litter', drives: drivesIn(machine, scope), findings, skipped, unreadable: [] }),
          ...(await readQuarantine(machine, scope)),
          repositoryTop: [],
          children: childrenDocument(contents),
        });
      } else terminal.print(joinParagraphs(contents.map((each) => inspectionLines(each, view))));
      return EXIT_FOR_STATUS.litter;
    }

    const result = await withProgress(() => scan(scanner, scope));
    const { interruptedRuns, quarantine } = await readQuarantine(machine, scope);
    const top = scope.project ? undefined : await litterAtTop(machine);
    if (json) {
      terminal.printJson({
        ...provenance(view.now),
        ...scanDocument(result),
        interruptedRuns,
        quarantine,
        repositoryTop: topLitterDocument(top),
      });
    } else {
      const projectArguments = scopeArguments({ project: scope.project });
      const reminders = [
        ...interruptedRunLines(interruptedRuns, projectArguments),
        ...(tracking === 'staged' ? [] : quarantineLines(quarantine, projectArguments)),
      ];
      terminal.print(scanLines(result, scope, view, [reminders, top ? topLitterLines(top) : []]));
    }
    return EXIT_FOR_STATUS[result.status];
  },
});

/** So that documents gathered from many machines can be told apart. */
function provenance(now: number): object {
  return { machine: hostname(), scannedAt: new Date(now).toISOString(), version: PACKAGE_VERSION };
}

/** The host path of the project that the PATHs name, if they name one. */
async function projectAmong({ scanner, scope }: OpenScope, typedPaths: readonly string[]): Promise<string | undefined> {
  if (typedPaths.length === 0) return undefined;
  const { Selection } = await import('../../selection/selection.ts');
  const [project] = await new Selection(scanner, scope, true).projects(typedPaths);
  if (project && typedPaths.length > 1)
    throw new UserError(`${project.path} is a project, which is scanned by itself`, 'Give it a command of its own.');
  return project?.hostPath;
}

interface QuarantineFacts {
  interruptedRuns: string[];
  quarantine: QuarantineSummary;
}

async function readQuarantine(machine: Machine, { project }: Scope): Promise<QuarantineFacts> {
  // Most scans see no quarantine, and should not pay for loading the code that reads one.
  const isAtRoot = machine.mounted.some(({ entries }) => entries.some(({ name }) => name === QUARANTINE_FOLDER));
  if (!isAtRoot && !project && !mayExist(machine, join(homeFolder(machine), QUARANTINE_FOLDER))) {
    return { interruptedRuns: [], quarantine: { runs: 0, files: 0, bytes: 0, unreadable: [] } };
  }
  const { readHistory, summariseQuarantine } = await import('../../remediate/store/runs.ts');
  const history = readHistory(machine, project);
  return {
    interruptedRuns: history.runs.flatMap(({ runId, state }) => (state === 'interrupted' ? runId : [])),
    quarantine: summariseQuarantine(history),
  };
}

function mayExist({ files }: Machine, hostPath: string): boolean {
  try {
    return exists(files, hostPath);
  } catch {
    return true;
  }
}
