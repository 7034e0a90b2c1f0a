import { toolCallOf } from '../../agents/claude/tools.ts';
import { perFolder, replayContext } from '../measure/replay.ts';
import type { Analysis } from '../../guard/rule.ts';
import { analyse } from '../../guard/analysis.ts';
import type { RecordedCall, Source } from '../../agents/recorded-call.ts';
import { type Coverage, readCalls } from '../records/read.ts';
import type { Sources } from '../records/sources.ts';
import type { Machine } from '../../scan/machine.ts';
import { Docket } from './docket.ts';
import type { Dossier, Suspect, Trace } from './dossier.ts';
import type { Landing } from './landing.ts';
import { MANGLED_LANDINGS } from './mangled-landings.ts';
import { rootLandings } from './root-landings.ts';
import { createSieve, type Sieve } from './sieve.ts';
import { StandingExports } from './standing-exports.ts';
import type { Subject } from './subjects.ts';

export interface Blame {
  traces: Trace[];
  coverage: Coverage;
  /** Calls that mention a subject in a part that the guard could not read. */
  unanalysedCalls: number;
}

/** The dossiers of the subjects that one call used, each with the ways in which the call might have made it. */
type Uses = Map<Dossier, Suspect[]>;

/** Reads every recorded call once, and ranks those that could have made each subject. */
export function blame(machine: Machine, subjects: Subject[], sources: Sources): Blame {
  const docket = new Docket(machine, subjects);
  const sieve = createSieve(docket);
  const exportsIn = new Map(sources.found.map((source) => [source, new StandingExports()]));
  let unanalysedCalls = 0;

  const settingOf = perFolder((recorded) => {
    const cwd = recorded && docket.folderOf(recorded);
    const ranInside = cwd ? docket.bearingsOf(cwd).filter(({ isInside }) => isInside) : [];
    return { context: replayContext(machine, cwd), ranInside };
  });

  const coverage = readCalls(sources, (call, source) => {
    const { context, ranInside } = settingOf(call);
    const uses: Uses = new Map(ranInside.map(({ dossier }) => [dossier, []]));
    const exports = exportsIn.get(source) ?? new StandingExports();
    const mayExport = source.format === 'history' && StandingExports.mayChange(call.text);

    if (mayExport || sieve.mayBear(call)) {
      const analysis = analyse(toolCallOf(call), context);
      if (hidesMention(analysis, sieve)) unanalysedCalls++;
      const landings = [
        ...docket.kinds.flatMap((kind) => MANGLED_LANDINGS[kind]?.(analysis) ?? []),
        ...rootLandings(analysis, exports),
      ];
      for (const landing of landings) weigh(landing, { call, source }, docket, uses);
      if (mayExport) exports.follow(analysis, call.line);
    }
    for (const [dossier, ways] of uses) dossier.add(call, ways);
  });
  return { traces: docket.dossiers.map((dossier) => dossier.close()), coverage, unanalysedCalls };
}

function hidesMention({ budgetExhausted, unread }: Analysis, sieve: Sieve): boolean {
  return budgetExhausted || unread.some(({ text }) => sieve.mentions(text));
}

function weigh(landing: Landing, record: { call: RecordedCall; source: Source }, docket: Docket, uses: Uses): void {
  const { evidence, reason, isWrite, span, cwd } = landing;
  const isFolderAssumed = !cwd && evidence !== 'named';
  const places = new Set((cwd ? [cwd] : docket.likelyFolders).flatMap((folder) => landing.from(folder) ?? []));
  for (const { dossier, isTop, ...bearing } of [...places].flatMap((place) => docket.bearingsOf(place))) {
    const wentThere = evidence === 'unconverted' || evidence === 'named';
    const isBorneOut = bearing.exists || (dossier.subject.createdMs === undefined && evidence === 'unconverted');
    // Half of all commands hold some /d/…, so the same text counts only where the litter has that very path.
    if (!wentThere && (!bearing.exists || (isTop && evidence !== 'possible'))) continue;

    const ways = uses.get(dossier) ?? [];
    uses.set(dossier, ways);
    // An unknown program's argument passes for a read, so a path that exists is enough, unless it was spelled out.
    const couldMakeIt = evidence === 'named' ? isWrite : isWrite || isBorneOut;
    if (couldMakeIt && evidence !== 'understood') {
      ways.push({ ...record, ...bearing, evidence, reason, isWrite, isFolderAssumed, offset: span.start });
    }
  }
}
