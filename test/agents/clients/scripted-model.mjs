// A scripted model, and the client that talks to it. `node scripted-model.mjs PORT SCRIPT_FILE CLIENT ARG…` runs the
// client to its end, and appends each request's body to SCRIPT_FILE.requests. It speaks the APIs of Anthropic, OpenAI
// (Responses and Chat Completions) and Gemini.
//
// The script is a list of `[tool, input]`. A request that holds n tool results is answered with the nth, and past the
// end with "done". An input that is a string is a free-form call.
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';

const [port, scriptFile, client, ...clientArgs] = process.argv.slice(2);
const steps = JSON.parse(readFileSync(scriptFile, 'utf8'));

const RESULT = /"type":"(tool_result|function_call_output|custom_tool_call_output)"|"role":"tool"|"functionResponse":/g;
let serial = 0;

const server = createServer(async (request, response) => {
  const body = JSON.parse(Buffer.concat(await request.toArray()).toString() || '{}');
  const { url } = request;
  appendFileSync(`${scriptFile}.requests`, `${JSON.stringify(body)}\n`);
  const text = JSON.stringify(body.messages ?? body.input ?? body.contents ?? []);
  const hasTools = body.tools?.length || text.includes('"additional_tools"');
  const [name, input] = (hasTools && steps[text.match(RESULT)?.length ?? 0]) || [];
  const id = `call_${process.pid}_${++serial}`;
  const json = (value, status = 200) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
  const sse = (events, end = '') =>
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(events.map((e) => `${e.type ? `event: ${e.type}\n` : ''}data: ${JSON.stringify(e)}\n\n`).join('') + end);

  if (/count_?tokens/i.test(url)) return json({ input_tokens: 1, totalTokens: 1 });
  if (url.includes('/messages')) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    return sse([
      {
        type: 'message_start',
        message: { id: `msg_${id}`, type: 'message', role: 'assistant', model: body.model, content: [], usage },
      },
      {
        type: 'content_block_start',
        index: 0,
        content_block: name ? { type: 'tool_use', id: `toolu_${id}`, name, input: {} } : { type: 'text', text: '' },
      },
      {
        type: 'content_block_delta',
        index: 0,
        delta: name
          ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
          : { type: 'text_delta', text: 'done' },
      },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: name ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ]);
  }
  if (url.includes('/responses')) {
    const item = !name
      ? { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text: 'done' }] }
      : typeof input === 'string'
        ? { type: 'custom_tool_call', call_id: id, name, input }
        : { type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) };
    return sse([
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', output_index: 0, item },
      {
        type: 'response.completed',
        response: {
          id,
          status: 'completed',
          output: [item],
          usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 },
        },
      },
    ]);
  }
  if (url.includes('/chat/completions')) {
    const call =
      typeof input === 'string'
        ? { type: 'custom', custom: { name, input } }
        : { type: 'function', function: { name, arguments: JSON.stringify(input) } };
    const message = name
      ? { role: 'assistant', content: null, tool_calls: [{ index: 0, id, ...call }] }
      : { role: 'assistant', content: 'done' };
    const head = {
      id,
      created: 1,
      model: body.model,
      usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
    };
    const finish_reason = name ? 'tool_calls' : 'stop';
    if (!body.stream)
      return json({ ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }] });
    return sse(
      [{ ...head, object: 'chat.completion.chunk', choices: [{ index: 0, delta: message, finish_reason }] }],
      'data: [DONE]\n\n',
    );
  }
  if (/generateContent/i.test(url)) {
    const parts = [name ? { functionCall: { name, args: input } } : { text: 'done' }];
    const reply = {
      candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: { totalTokenCount: 2 },
    };
    return url.includes('stream') ? sse([reply]) : json(reply);
  }
  json({}, 404);
});

server.listen(Number(port), '127.0.0.1', () => {
  spawn(client, clientArgs, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));
});
