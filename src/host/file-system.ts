import * as fs from 'node:fs';
import { isMissing } from './errors.ts';

/** All that reading code may do to a disk. Synchronous, because awaiting each file makes a walk ten times slower. */
export type FileReader = Pick<typeof fs, 'lstatSync' | 'statSync' | 'readdirSync' | 'readFileSync' | 'realpathSync'>;

export const diskReader: FileReader = fs;

/** Undefined when the thing read does not exist. Every other failure is thrown, so it cannot pass for absence. */
export function unlessMissing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}
