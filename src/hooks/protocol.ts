export type { Reply } from '../agents/agent.ts';
export { parseObject as parsePayload } from '../host/json.ts';
