// Git keeps no record of a worktree that was moved by hand, or of a clone that borrows objects. Both tend to lie close by.
import { basename, dirname, join } from 'node:path';
import { remembering } from '../collections/maps.ts';
import { orNothing } from '../host/errors.ts';
import { exists, leadsElsewhere } from '../host/file-system.ts';
import { ancestry, hostSegmentsBelow } from '../paths/drive-map.ts';
import { sameName } from '../paths/windows-path.ts';
import { type Checkout, readCheckout } from '../worktree/checkout.ts';
import { isBareRepository } from '../worktree/registrations.ts';
import { QUARANTINE_FOLDER } from './finding.ts';
import type { Machine } from './machine.ts';

/** Each folder is read once, however many paths lie in it. What cannot be read there is passed over. */
export class Neighbours {
  readonly #machine: Machine;

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  readonly #foldersIn = remembering((folder): string[] => {
    const { files } = this.#machine;
    const entries = orNothing(() => files.readdirSync(folder, { withFileTypes: true })) ?? [];
    return entries
      .filter((entry) => entry.isDirectory() && entry.name !== QUARANTINE_FOLDER)
      .map(({ name }) => join(folder, name))
      .filter((hostPath) => orNothing(() => !leadsElsewhere(files, hostPath)));
  });

  readonly #checkoutAt = remembering((hostPath): Checkout | undefined =>
    orNothing(() => {
      const bare = !exists(this.#machine.files, join(hostPath, '.git'));
      if (bare && !isBareRepository(this.#machine, hostPath)) return undefined;
      return readCheckout(this.#machine, { path: hostPath, hostPath, bare }, false);
    }),
  );

  /** The common dirs of the checkouts in the folders that hold these paths. */
  repositoriesBeside(hostPaths: readonly (string | undefined)[]): string[] {
    const folders = new Set(hostPaths.flatMap((hostPath) => (hostPath ? dirname(hostPath) : [])));
    const beside = [...folders].flatMap(this.#foldersIn);
    return beside.flatMap((folder) => this.#checkoutAt(folder)?.commonDir ?? []);
  }

  /** What a checkout that is gone may have become: it was renamed, put into a subfolder, or a folder above it was. */
  successorsOf(hostPath: string): Checkout[] {
    const above = ancestry(dirname(hostPath)).find((folder) => orNothing(() => exists(this.#machine.files, folder)));
    if (!above) return [];
    const [first = '', ...rest] = hostSegmentsBelow(above, hostPath) ?? [];
    const routes = [rest, [first, ...rest], [basename(hostPath)]];
    return this.#foldersIn(above).flatMap(
      (folder) => this.#checkoutAt(folder) ?? routes.flatMap((route) => this.#checkoutBelow(folder, route) ?? []),
    );
  }

  #checkoutBelow(folder: string, [name, ...rest]: readonly string[]): Checkout | undefined {
    if (name === undefined) return this.#checkoutAt(folder);
    const inner = this.#foldersIn(folder).find((each) => sameName(basename(each), name));
    return inner ? this.#checkoutBelow(inner, rest) : undefined;
  }
}
