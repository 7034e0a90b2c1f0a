import { type KindDefinition, stray } from './detector.ts';

const CAUSE = "Explorer writes a download's hidden mark as a file of its own when it copies the download into WSL";

/** `logo.png:Zone.Identifier`. Windows shows the colon as U+F03A. */
export const zoneIdentifier: KindDefinition = {
  label: 'download mark',
  inProject: () => ({
    names: /[:\uf03a]Zone\.Identifier(?:[:\uf03a]\$DATA)?$/i,
    only: 'files',
    judge: () => ({ ...stray('high', CAUSE), isThrowaway: true }),
  }),
  origin: () => ({ by: 'no-command', reason: CAUSE }),
};
