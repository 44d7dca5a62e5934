import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A stand-in for three vendors' model APIs. It makes a fixed list of tool calls, and keeps what it is handed. */

const textOf = (content) => (typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('\n'));
const events = (list) => list.map((data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`).join('');
const isStep = (id) => id?.startsWith('step_');

const anthropic = {
  serves: /\/v1\/messages(\?|$)/,
  offersTools: ({ tools }) => tools?.length > 0,
  results: ({ messages }) =>
    messages
      .flatMap(({ content }) => content)
      .filter((part) => isStep(part.tool_use_id))
      .map(({ content }) => textOf(content)),
  answer({ tools, model }, call) {
    const name = `mcp__gamehost__${call?.tool}`;
    const isLoaded = tools?.some((tool) => tool.name === name);
    const use = isLoaded
      ? { id: call.id, name, input: call.args }
      : { id: `search_${call?.id}`, name: 'ToolSearch', input: { query: `select:${name}` } };
    const [block, delta] = call
      ? [
          { type: 'tool_use', ...use, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(use.input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: 'Finished.' },
        ];
    const usage = { input_tokens: 1, output_tokens: 1 };
    return events([
      {
        type: 'message_start',
        message: { id: `msg_${use.id}`, type: 'message', role: 'assistant', model, content: [], usage },
      },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ]);
  },
};

const openai = {
  serves: /\/responses$/,
  offersTools: () => true,
  results: ({ input }) =>
    input
      .filter(({ type, call_id }) => type?.endsWith('_output') && isStep(call_id))
      .map(({ output }) => textOf(output)),
  answer(request, call) {
    const item = call
      ? { call_id: call.id, ...codexCall(request, call) }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Finished.' }] };
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    return events([
      { type: 'response.created', response: { id: 'response' } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: 'response', usage } },
    ]);
  },
};

/** Codex has its current models look tools up and call them from a script, and others directly. */
function codexCall(request, { tool, args }) {
  if (!JSON.stringify(request).includes('"name":"exec"'))
    return { type: 'function_call', namespace: 'mcp__gamehost', name: tool, arguments: JSON.stringify(args) };
  if (!request.input.some(({ call_id }) => call_id === 'search')) {
    const search = `text(ALL_TOOLS.find(({ name }) => name === 'mcp__gamehost__${tool}').description);`;
    return { type: 'custom_tool_call', name: 'exec', input: search, call_id: 'search' };
  }
  const input = `text((await tools.mcp__gamehost__${tool}(${JSON.stringify(args)})).content[0].text);`;
  return { type: 'custom_tool_call', name: 'exec', input };
}

const google = {
  serves: /:streamGenerateContent/,
  offersTools: ({ tools }) => tools?.length > 0,
  results: ({ contents }) =>
    contents
      .flatMap(({ parts }) => parts)
      .flatMap(({ functionResponse }) => (functionResponse ? Object.values(functionResponse.response).join('\n') : [])),
  answer(_, call) {
    const part = call
      ? { functionCall: { name: `mcp_gamehost_${call.tool}`, args: call.args } }
      : { text: 'Finished.' };
    const candidates = [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }];
    const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
    return `data: ${JSON.stringify({ candidates, usageMetadata })}\n\n`;
  },
};

const MOST_REQUESTS = 60;

/** Each call is `{tool, args, before?}`. It is the clients' proxy too, and lets nothing through. */
export async function startModel(calls) {
  const model = { results: [], requests: [], url: '' };
  async function respond(request, response) {
    const api = [anthropic, openai, google].find(({ serves }) => serves.test(request.url));
    const raw = await text(request);
    if (!api || !raw || model.requests.length >= MOST_REQUESTS) return response.writeHead(404).end('{}');
    const body = JSON.parse(raw);
    model.requests.push(raw);
    if (api.offersTools(body)) model.results = api.results(body);
    const step = model.results.length;
    const call = api.offersTools(body) ? calls[step] : undefined;
    await call?.before?.();
    const answer = api.answer(body, call && { ...call, id: `step_${step}` });
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(answer);
  }
  const server = createServer((request, response) => void respond(request, response));
  server.on('connect', (_, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  model.url = `http://127.0.0.1:${server.address().port}`;
  return model;
}
