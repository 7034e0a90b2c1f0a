import { ROOT_DETECTORS, type RootDetector } from './index.ts';

export const mountPrefix = ROOT_DETECTORS.find(({ isPrefixSuspect }) => isPrefixSuspect) as RootDetector;
