// One look at the litter, which serves every choice of a plan.
import { childParts, outermost, type Part, resolveParts } from '../../scan/parts.ts';
import { type Scanner, type Scope, type ScopeSurvey, surveyScope } from '../../scan/scan.ts';
import { examineParts, surveyParts, type Target } from '../../scan/targets.ts';
import type { PathSet } from './planner.ts';

export interface ExaminedPart extends Target {
  /** Missing for what lies in no finding. */
  source?: Part | undefined;
  /** The paths in it that the config ignores. */
  ignored: string[];
}

export class Litter {
  private constructor(
    readonly scanner: Scanner,
    readonly scope: Scope,
    readonly survey: ScopeSurvey,
  ) {}

  static async open(scanner: Scanner, scope: Scope): Promise<Litter> {
    return new Litter(scanner, scope, await surveyScope(scanner, scope));
  }

  findings(): Part[] {
    return this.survey.litter.map(({ candidate: root }) => ({ typed: root.path, root, part: root, isMatch: false }));
  }

  named(typedPaths: readonly string[]): Part[] {
    return resolveParts(this.scanner.machine, this.survey, typedPaths, { project: this.scope.project });
  }

  /** The entries of a plain folder, by name. A file, a link or a checkout has none. */
  childrenOf(part: Part): Part[] {
    return childParts(this.scanner.machine, part).sort((one, other) => (one.part.path < other.part.path ? -1 : 1));
  }

  /** The largest pieces of the parts that hold nothing of `taken`. */
  piecesBeside(parts: readonly Part[], taken: PathSet): Part[] {
    return outermost(parts).flatMap((each) => {
      if (taken.hasAtOrAbove(each.part.hostPath)) return [];
      return taken.hasBelow(each.part.hostPath) ? this.piecesBeside(this.childrenOf(each), taken) : each;
    });
  }

  /** Git is not asked about a part in which anything has changed since `unchangedSinceMs`, and it is left out. */
  async examine(parts: readonly Part[], unchangedSinceMs = Number.POSITIVE_INFINITY): Promise<ExaminedPart[]> {
    const walked = surveyParts(this.scanner, this.scope, this.survey, parts).parts;
    const wanted = walked.filter(({ surveyed }) => surveyed.tree.modifiedMs <= unchangedSinceMs);
    const targets = await examineParts(this.scanner, { parts: wanted, whole: this.survey });
    return targets.map((target, index) => ({
      ...target,
      source: wanted[index],
      ignored: wanted[index]?.surveyed.tree.ignored ?? [],
    }));
  }
}
