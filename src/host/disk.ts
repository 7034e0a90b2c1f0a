import fs from 'fs-extra';

/** The file system for code that changes it. Tests replace it with one that fails on demand. */
export type Disk = typeof fs;

export const disk: Disk = fs;
