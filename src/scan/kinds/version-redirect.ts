import { type KindDefinition, stray } from './detector.ts';

/** `=2.0.0`, from `pip install pkg>=2.0.0`. What follows a comma is the rest of a range, as in `>=2,!=2.1`. */
export const versionRedirect: KindDefinition = {
  label: 'version taken for a file name',
  inProject: () => ({
    names: /^=v?\d+(?:\.(?:\d+|[*x]))*(?:[-.]?(?:a|alpha|b|beta|rc|dev|post)\.?\d*)?(?:,.*)?$/,
    only: 'files',
    judge: ({ name }) =>
      stray('high', `the > of an unquoted package>${name} sent the output here, and the version was not applied`),
  }),
  origin: () => ({ by: 'path' }),
};
