import { pathToFileURL } from 'node:url';

// Stands in for import.meta.url, which yargs reads and CommonJS lacks.
export const moduleUrl = /* @__PURE__ */ pathToFileURL(__filename);
