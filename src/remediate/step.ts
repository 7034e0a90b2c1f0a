// The steps that a plan is made of. Journals store them, so changing one means a new journal format.
import { sep } from 'node:path';
import * as v from 'valibot';

/** Outside Windows a backslash is part of a name, so `..\x` leads nowhere else. */
function staysInside(path: string): boolean {
  return !path.split(sep).some((piece) => piece.split('/').includes('..'));
}

const location = v.pipe(v.string(), v.regex(/^([A-Z]:[/\\]|[/\\])/), v.check(staysInside));

/** A name directly inside the run's folder. */
const slot = v.pipe(v.string(), v.regex(/^\d+(-[\w.-]*\w)?$/));

/** One worktree's entry in its repository. `tree` is spelled as its back-pointer spells it. */
const entry = v.object({
  adminDir: v.pipe(location, v.regex(/[/\\]worktrees[/\\][^/\\]+$/i)),
  tree: v.string(),
  number: v.pipe(v.number(), v.integer(), v.minValue(1)),
});

const route = v.array(v.pipe(v.string(), v.check(staysInside)));

/** What the undo of part of a run adds to a step that took a tree somewhere. It becomes two kinds of step. */
const split = {
  /** In the step for one part: the route to it from the top of the tree. */
  within: v.optional(route),
  /** In the step for the rest: the routes to the parts. */
  restored: v.optional(v.array(route)),
};

const objectId = v.pipe(v.string(), v.regex(/^[0-9a-f]{40,64}$/));

/** Without `refs/heads/`. It becomes a path, and a word in a line of git's input. */
const branchName = v.pipe(v.string(), v.regex(/^[^ \\:\n\r\0]+$/), v.check(staysInside));

export const stepSchema = v.variant('type', [
  // `replaces` and `restores` are the reason of a lock that a dead process left.
  v.object({ type: v.literal('lock'), entry, replaces: v.optional(v.string()) }),
  v.object({ type: v.literal('unlock'), entry, restores: v.optional(v.string()) }),
  v.object({ type: v.literal('pack'), entry }),
  v.object({ type: v.literal('repack'), entry }),
  // Formats 1 and 2 have these two in their place.
  v.object({ type: v.literal('pin'), entry }),
  v.object({ type: v.literal('repin'), entry }),
  v.object({ type: v.literal('delete-branch'), entry, branch: branchName, head: objectId }),
  v.object({ type: v.literal('park'), entry, head: v.nullable(objectId) }),
  v.object({
    type: v.literal('quarantine'),
    path: location,
    identity: v.string(),
    slot,
    /** The store on another volume that holds the slot, if the journal's own does not. */
    store: v.optional(v.pipe(location, v.regex(/[/\\]\.drive-litter$/))),
    /** Where a second copy of it may be. */
    intendedPath: v.optional(location),
    /** It lost to a different file of the same name. */
    displaced: v.optional(v.literal(true)),
    /** It is output that was meant to be thrown away. */
    throwaway: v.optional(v.literal(true)),
    sameAs: v.optional(location),
    /** The slot of the `copy` step that made it redundant. */
    receipt: v.optional(slot),
    /** From the tree down to each full repository in it that has no copy elsewhere. */
    clones: v.optional(v.array(route)),
    ...split,
  }),
  v.object({
    type: v.literal('stow-gitfile'),
    tree: slot,
    /** From the quarantined tree down to the gitfile. */
    route,
    slot,
    /** The entry that it points at or into, and by how many folders into. */
    owner: v.optional(v.object({ entry, depth: v.pipe(v.number(), v.integer(), v.minValue(0)) })),
  }),
  v.object({
    type: v.literal('move'),
    from: location,
    identity: v.string(),
    to: location,
    /** The git checkouts in it, each as its route from the top, joined by slashes. */
    checkouts: v.array(v.string()),
    ...split,
  }),
  v.object({ type: v.literal('copy'), from: location, to: location, slot, ...split }),
  v.object({
    type: v.literal('relink'),
    file: v.pipe(location, v.regex(/[/\\](\.git|gitdir|config|config\.worktree|objects[/\\]info[/\\]alternates)$/i)),
    before: v.string(),
    after: v.string(),
  }),
  v.object({ type: v.literal('make-folder'), path: location }),
  v.object({ type: v.literal('remove-folder'), path: location }),
]);

export type Step = v.InferOutput<typeof stepSchema>;
export type StepOf<Type extends Step['type']> = Extract<Step, { type: Type }>;
export type WorktreeEntry = v.InferOutput<typeof entry>;
export type Route = v.InferOutput<typeof route>;

/** The names that steps take in a run's folders. */
export function slotsOf(steps: readonly Step[]): string[] {
  return steps.flatMap((step) => ('slot' in step ? step.slot : []));
}
