export { projectJudge } from '../kinds/index.ts';
