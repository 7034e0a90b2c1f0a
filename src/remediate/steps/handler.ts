import type { Step, StepOf } from '../step.ts';
import type { RunHost } from '../run-host.ts';

export interface StepContext extends RunHost {
  runId: string;
  /** Host path of the folder that holds the run's journal and slots. */
  runFolder: string;
  /** Tells the user something that is not a failure. */
  note: (text: string) => void;
}

export interface Handler<Type extends Step['type']> {
  /** Checks that the step still makes sense, then takes it. A step that only earlier releases planned has none. */
  run?(step: StepOf<Type>, context: StepContext): Promise<void> | void;
  /** Reads the disk to see how far `run` got, if it started at all, and takes that back. Safe to repeat. */
  reverse(step: StepOf<Type>, context: StepContext): Promise<void> | void;
  /** Why an undo should not begin. `finished` says that the step is known to have run; `steps` are all its item's. */
  obstacle?(
    step: StepOf<Type>,
    context: StepContext,
    finished: boolean,
    steps: readonly Step[],
  ): Promise<string | undefined> | string | undefined;
}
