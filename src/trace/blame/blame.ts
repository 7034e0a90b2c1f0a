import { loadAgents } from '../../agents/index.ts';
import type { RecordedCall } from '../../agents/recorded-call.ts';
import { addTo } from '../../collections/maps.ts';
import { analyse, partForWindows } from '../../guard/analysis.ts';
import type { Analysis } from '../../guard/rule.ts';
import { readStartupFiles, type StartupExport } from '../../guard/startup-files.ts';
import type { Machine } from '../../scan/machine.ts';
import { readLog, upgradeLog } from '../observe/log.ts';
import type { RecordFile, RecordFiles } from '../records/files.ts';
import { type Coverage, type OnProgress, readCalls } from '../records/read.ts';
import { perFolder, replayContexts, toolCallOf } from '../records/replay.ts';
import { type CallFilter, createCallFilter } from './call-filter.ts';
import { type Landing, pathLandings } from './landings.ts';
import { mangledLandings } from './mangled-landings.ts';
import { ObservedCalls } from './observed-calls.ts';
import { mayHaveLeft, sideEffectOf, sideEffectsIn } from './side-effects.ts';
import { StandingExports } from './standing-exports.ts';
import { SubjectIndex } from './subject-index.ts';
import type { BlameSubject } from './subjects.ts';
import { likeliest, type Suspect, SuspectList, type Trace } from './suspects.ts';

export interface Blame {
  traces: Trace[];
  /** Where transcripts and history were looked for. */
  searched: string[];
  coverage: Coverage;
  /** Calls that mention a subject in a part that the guard could not read. */
  unanalysedCalls: number;
  /** What may have turned conversion off for every call. */
  startupExports: StartupExport[];
}

/** The subjects that one call used, each with the ways in which the call might have made it. */
type Uses = Map<BlameSubject, Omit<Suspect, 'call' | 'source'>[]>;

/** Reads every recorded call once, and ranks those that could have made each subject. */
export async function blame(
  machine: Machine,
  subjects: BlameSubject[],
  records: RecordFiles,
  onProgress?: OnProgress,
): Promise<Blame> {
  const index = new SubjectIndex(machine, subjects);
  const lists = new Map(subjects.map((subject) => [subject, new SuspectList(subject)]));
  const filter = createCallFilter(index);
  const sideEffects = sideEffectsIn(index);
  const oldLogs = upgradeLog(machine);
  const log = readLog(machine);
  const observed = new ObservedCalls(index, log.observations, await loadAgents());
  const startup = await readStartupFiles(machine);
  const exportsIn = new Map(records.found.map((file) => [file, new StandingExports(startup.exports)]));
  const contextIn = replayContexts(machine);
  const isInProject = subjects.some(({ isAtRoot }) => !isAtRoot);
  let unanalysedCalls = 0;

  const settingOf = perFolder((recorded) => {
    const cwd = recorded && index.folderOf(recorded);
    return { context: contextIn(cwd), ranInside: cwd ? index.matchesOf(cwd).filter(({ isInside }) => isInside) : [] };
  });

  function usesBy(call: RecordedCall, file: RecordFile): Uses {
    const { context, ranInside } = settingOf(call);
    const uses: Uses = new Map(ranInside.map(({ subject }) => [subject, []]));
    const exports = exportsIn.get(file) ?? new StandingExports([]);
    const mayExport = file.format === 'history' && StandingExports.mayChange(call.text);
    const effects = sideEffects.filter((effect) => mayHaveLeft(call, effect));
    if (!mayExport && effects.length === 0 && !filter.mayMatter(call)) return uses;

    const analysis = partForWindows(analyse(toolCallOf(machine, call), context));
    if (hidesMention(analysis, filter)) unanalysedCalls++;
    const landings = [...mangledLandings(analysis, isInProject), ...pathLandings(analysis, exports)];
    for (const landing of landings) addWays(uses, landing, index);
    for (const effect of effects) {
      const way = sideEffectOf(analysis, effect);
      if (way) addTo(uses, effect.subject, way);
    }
    if (mayExport) exports.follow(analysis, call.line);
    return uses;
  }

  function visit(call: RecordedCall, source: RecordFile): void {
    if (call.isRefused) return;
    observed.noteRecorded(call);
    for (const [subject, ways] of usesBy(call, source)) {
      const [best] = likeliest(
        ways.map((way) => ({ ...way, call, source })),
        subject,
      );
      lists.get(subject)?.noteUse(call);
      if (best && !observed.absorbs(subject, best)) lists.get(subject)?.add(best);
    }
  }

  const coverage = readCalls(records, visit, onProgress);
  for (const { subject, suspect } of observed.all) lists.get(subject)?.add(suspect);
  coverage.unreadable.push(
    ...log.damaged.map((path) => ({ path, reason: 'some or all of this log is damaged' })),
    ...oldLogs.map((path) => ({ path, reason: 'this old log holds whole commands, and could not be removed' })),
    ...startup.unreadable.map(({ file: path, reason }) => ({ path, reason })),
  );
  const traces = [...lists.values()].map((list) => list.toTrace());
  return { traces, searched: records.searched, coverage, unanalysedCalls, startupExports: startup.exports };
}

function hidesMention({ budgetExhausted, unread }: Analysis, filter: CallFilter): boolean {
  return budgetExhausted || unread.some(({ text }) => filter.mentions(text));
}

function addWays(uses: Uses, landing: Landing, index: SubjectIndex): void {
  const { evidence, reason, isWrite, span, cwd } = landing;
  const isFolderAssumed = !cwd && evidence !== 'named';
  const places = new Set((cwd ? [cwd] : index.likelyFolders).flatMap((folder) => landing.from(folder) ?? []));
  for (const { subject, isTop, ...match } of [...places].flatMap((place) => index.matchesOf(place))) {
    const wentThere = evidence === 'unconverted' || evidence === 'named';
    const isBorneOut = match.exists || (subject.createdMs === undefined && evidence === 'unconverted');
    // Half of all commands hold some /d/…, so the same text counts only where the litter has that very path.
    if (!wentThere && (!match.exists || (isTop && evidence !== 'possible'))) continue;

    const ways = uses.get(subject) ?? [];
    uses.set(subject, ways);
    // An unknown program's argument passes for a read, so a path that exists is enough, unless it was spelled out.
    const couldMakeIt = evidence === 'named' ? isWrite : isWrite || isBorneOut;
    if (couldMakeIt && evidence !== 'understood') {
      ways.push({ ...match, evidence, reason, isWrite, isFolderAssumed, offset: span.start });
    }
  }
}
