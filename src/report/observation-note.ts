// What the model is told when a shell call has left litter behind.
import { counted } from '../collections/wording.ts';
import { isOnDrive } from '../paths/drive-map.ts';
import { printable } from '../paths/printable.ts';
import type { News, NewsItem } from '../trace/observe/news.ts';
import { describeKind } from './finding-text.ts';

const ITEMS_SHOWN = 8;
const WRITES_SHOWN = 3;

/** Undefined when there is nothing to tell. */
export function observationNote({ items, otherSessions }: News): string | undefined {
  if (items.length === 0) return undefined;
  const litter = items.filter(({ candidate }) => candidate);
  const hidden = items.length - ITEMS_SHOWN;
  const lines = [
    `drive-litter looked at the disk after this command, and found ${litter.length > 0 ? 'litter' : 'a new root folder'}.`,
    ...items.slice(0, ITEMS_SHOWN).flatMap(itemLines),
    ...(hidden > 0 ? [`- and ${counted(hidden, 'more place')}`] : []),
    ...(litter.length > 0 ? litterAdvice(litter) : [FOLDER_ADVICE]),
    ...(otherSessions > 0 ? ['Another agent session was at work meanwhile, so the cause may lie there.'] : []),
  ];
  return lines.map(printable).join('\n');
}

const FOLDER_ADVICE =
  'If that was not meant, a path that starts with a slash reached a Windows program unconverted, and the results of the command are suspect.';

function itemLines({ path, candidate, isNew, isBeforeCall, isLastMention, writes }: NewsItem): string[] {
  const what = candidate ? describeKind(candidate) : "a folder at the drive's root";
  const inside = writes.filter((write) => write.path !== path);
  const intended = candidate?.intendedPath;
  const meant = (written: string): string => {
    if (!intended) return '';
    const rest = written.slice(path.length);
    return isOnDrive({ path: intended })
      ? `, not to ${intended.replace(/\\$/, rest ? '' : '\\')}${rest.replaceAll('/', '\\')}`
      : `, not to ${intended}${rest}`;
  };
  return [
    `- ${path} (${what}) ${isNew ? 'is new' : 'was written to'}${isBeforeCall ? ', from before this command began' : ''}.`,
    ...inside.slice(0, WRITES_SHOWN).map((write) => `  Output went to ${write.path}${meant(write.path)}.`),
    ...(inside.length > WRITES_SHOWN ? ['  More files went there too.'] : []),
    ...(inside.length === 0 && intended ? [`  Output went there${meant(path)}.`] : []),
    ...(isLastMention ? ['  More of this will not be mentioned in this session.'] : []),
  ];
}

function litterAdvice(litter: NewsItem[]): string[] {
  return [
    litter.every(({ isBeforeCall }) => isBeforeCall)
      ? 'An earlier call, a background job or another program did this, and its results are suspect.'
      : 'The results of this command are suspect: it may have read or written other files than it was meant to. Correct the path, and check its work.',
    'Do not delete the litter, which may hold the only copy of something. Tell the user that drive-litter scan shows it (with --project . inside a project), and can move it back or clean it up reversibly.',
  ];
}
