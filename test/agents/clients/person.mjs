// A person at a client that can ask. `node person.mjs PROTOCOL ANSWER CLIENT ARG…` gives the client one task over
// JSON-RPC, answers each request for permission with `yes` or `no`, and appends the request to `questions.jsonl`.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [protocol, answer, client, ...args] = process.argv.slice(2);
const child = spawn(client, args, { stdio: ['pipe', 'pipe', 'inherit'] });
const cwd = process.cwd();
const task = [{ type: 'text', text: 'Do the task' }];
const waiting = new Map();

const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const arrivalOf = (key) => new Promise((resolve) => waiting.set(key, resolve));

async function request(method, params) {
  send({ id: method, method, params });
  const { result, error } = await arrivalOf(method);
  if (error) throw new Error(`${method}: ${JSON.stringify(error)}`);
  return result;
}

const PROTOCOLS = {
  // Codex's own. `untrusted` has it ask about every command that it does not know to be safe.
  'app-server': {
    decide: () => ({ decision: answer === 'yes' ? 'accept' : 'decline' }),
    async converse() {
      await request('initialize', { clientInfo: { name: 'person', version: '1' } });
      const settings = { approvalPolicy: 'untrusted', sandbox: 'workspace-write', config: { bypass_hook_trust: true } };
      const { thread } = await request('thread/start', { cwd, ...settings });
      const end = arrivalOf('turn/completed');
      await request('turn/start', { threadId: thread.id, input: task });
      await end;
    },
  },
  acp: {
    decide({ options }) {
      const { optionId } = options.find(({ kind }) => kind === (answer === 'yes' ? 'allow_once' : 'reject_once'));
      return { outcome: { outcome: 'selected', optionId } };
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
  const { id, method, params } = message;
  if (id === undefined || !method) return waiting.get(id ?? method)?.(message);
  appendFileSync('questions.jsonl', `${JSON.stringify(params)}\n`);
  send({ id, result: PROTOCOLS[protocol].decide(params) });
});

await PROTOCOLS[protocol].converse();
process.exit(0);
