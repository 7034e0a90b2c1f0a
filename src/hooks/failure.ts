export { describeFailure } from './invocation.ts';
