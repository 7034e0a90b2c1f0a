// What an item holds at its top. One walk and one proof are shared out, since there may be tens of thousands.
import { sep } from 'node:path';
import { groupBy } from '../collections/maps.ts';
import { ignorePolicy } from '../config/ignore.ts';
import { partOf } from '../scan/parts.ts';
import type { Scanner } from '../scan/scan.ts';
import { doubtAbout, proveSpare, type Subject } from '../scan/second-copies/prove.ts';
import { createSurveyor } from '../scan/survey.ts';
import type { ChildTotals } from '../scan/walk.ts';
import { totalRisks } from '../worktree/risks.ts';
import { checkoutOf, type Facts, type Item, type Proven } from './item.ts';

export type Entry = ChildTotals & Facts & Pick<Proven, 'proof' | 'repositories' | 'intendedPath'>;

export interface Contents {
  /** It has its proof unless only the listed entries were read. */
  item: Item;
  /** Largest first, leaving out what is ignored. */
  entries: Entry[];
  /** How many smaller ones were left out. */
  omitted: number;
}

export async function contentsOf(scanner: Scanner, items: readonly Item[], most?: number): Promise<Contents[]> {
  const { machine, keepGoing } = scanner;
  const ignored = ignorePolicy(machine);
  const drafts = items.map((item) => {
    const all = item.entries ?? (item.gone ? [] : createSurveyor(machine, keepGoing).walk(item, true).children);
    all.sort((left, right) => right.bytes - left.bytes || (left.name < right.name ? -1 : 1));
    const nameHolding = (hostPath: string): string => hostPath.slice(item.hostPath.length + 1).split(sep, 1)[0] ?? '';
    const entries = entriesOf(item, all.slice(0, most), nameHolding);
    const isWhole = entries.size === all.length || checkoutOf(item) !== undefined;
    const listeners: Partial<Subject> = {
      disregard: (hostPath) => ignored.covers(hostPath),
      onOnlyCopy(hostPath, bytes) {
        const count = entries.get(nameHolding(hostPath))?.proof.onlyCopies;
        if (count) Object.assign(count, { files: count.files + 1, bytes: count.bytes + bytes });
      },
      onUnread(hostPath) {
        const name = nameHolding(hostPath);
        for (const entry of name ? [entries.get(name)] : entries.values())
          entry?.proof.doubts.push('part of it could not be read');
      },
    };
    const subjects = (isWhole ? [item] : [...entries.values()]).map((subject) => ({ ...subject, ...listeners }));
    return { item, entries: [...entries.values()], isWhole, subjects, omitted: all.length - entries.size };
  });

  const proofs = await proveSpare(
    scanner,
    drafts.flatMap(({ subjects }) => subjects),
  );
  return drafts.map(({ item, entries, isWhole, subjects, omitted }) => {
    const [proof] = proofs.splice(0, subjects.length);
    return { item: isWhole ? { ...item, proof } : item, entries, omitted };
  });
}

function entriesOf(item: Item, totals: ChildTotals[], nameHolding: (hostPath: string) => string): Map<string, Entry> {
  const checkouts = groupBy(item.repositories, ({ hostPath }) => nameHolding(hostPath));
  const ignored = groupBy(item.ignored, (path) => path.slice(item.path.length + 1).split(/[/\\]/, 1)[0]);
  return new Map(
    totals.map((child) => {
      const { name } = child;
      const { path, hostPath, intendedPath } = partOf(item, name);
      const repositories = checkouts.get(name) ?? [];
      const proof = {
        onlyCopies: { files: 0, bytes: 0, paths: [] },
        risks: repositories.length > 0 ? totalRisks(repositories.map(({ riskCounts }) => riskCounts)) : {},
        doubts: repositories.flatMap((each) => doubtAbout({ path }, each) ?? []),
      };
      const owner = item.owned?.find((each) => each.name === name)?.owner ?? item.owner;
      const facts = { path, hostPath, intendedPath, repositories, proof, owner, ignored: ignored.get(name) };
      return [name, Object.assign(child, facts)];
    }),
  );
}
