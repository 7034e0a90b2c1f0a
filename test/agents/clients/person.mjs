// A person at a client that can ask, who says no to everything. `node person.mjs PROTOCOL CLIENT ARG…` gives the client
// one task, and appends each request for permission to `questions.jsonl`.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [protocol, client, ...args] = process.argv.slice(2);
const child = spawn(client, args, { stdio: ['pipe', 'pipe', 'inherit'] });
const cwd = process.cwd();
const task = [{ type: 'text', text: 'Do the task' }];
const waiting = new Map();

const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
const arrivalOf = (key) => new Promise((resolve) => waiting.set(key, resolve));

async function request(method, params) {
  send({ jsonrpc: '2.0', id: method, method, params });
  const { result, error } = await arrivalOf(method);
  if (error) throw new Error(`${method}: ${JSON.stringify(error)}`);
  return result;
}

const PROTOCOLS = {
  claude: {
    decline: ({ request_id }) => ({
      type: 'control_response',
      response: { subtype: 'success', request_id, response: { behavior: 'deny', message: 'No' } },
    }),
    converse() {
      send({ type: 'user', message: { role: 'user', content: task } });
      return arrivalOf('result');
    },
  },
  codex: {
    decline: ({ id }) => ({ id, result: { decision: 'decline' } }),
    async converse() {
      await request('initialize', { clientInfo: { name: 'person', version: '1' } });
      const settings = {
        approvalPolicy: 'on-request',
        sandbox: 'workspace-write',
        config: { bypass_hook_trust: true },
      };
      const { thread } = await request('thread/start', { cwd, ...settings });
      const end = arrivalOf('turn/completed');
      await request('turn/start', { threadId: thread.id, input: task });
      await end;
    },
  },
  acp: {
    decline({ id, params }) {
      const { optionId } = params.options.find(({ kind }) => kind === 'reject_once');
      return { jsonrpc: '2.0', id, result: { outcome: { outcome: 'selected', optionId } } };
    },
    async converse() {
      await request('initialize', { protocolVersion: 1, clientCapabilities: {} });
      const { sessionId } = await request('session/new', { cwd, mcpServers: [] });
      await request('session/prompt', { sessionId, prompt: task });
    },
  },
};

createInterface({ input: child.stdout }).on('line', (line) => {
  const message = JSON.parse(line);
  const { id, method, type } = message;
  const isQuestion = type === 'control_request' || (id !== undefined && method);
  if (!isQuestion) return waiting.get(id ?? method ?? type)?.(message);
  appendFileSync('questions.jsonl', `${line}\n`);
  send(PROTOCOLS[protocol].decline(message));
});

await PROTOCOLS[protocol].converse();
process.exit(0);
