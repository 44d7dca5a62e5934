import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { listen } from '../../support/servers.ts';
import { byPlayer, openLab, players } from './support.ts';

const PICK = ['picks_pick', '{"n":3}'];
/** What each scripted model calls, turn by turn. After that it only talks. */
const SCRIPTS = {
  good: [['observe', '{}'], ['act', '{"action":'], PICK, PICK, ['act', '{"action":"pick","args":{"n":3}}']],
  talker: [],
  costly: [['observe', '{}'], PICK, PICK, PICK],
};

/** A stand-in for an OpenAI-compatible endpoint. */
async function startEndpoint() {
  const requests: any[] = [];
  const respond = async (request, response) => {
    const body: any = await json(request);
    requests.push({ ...body, key: request.headers.authorization });
    if (!(body.model in SCRIPTS))
      return response
        .writeHead(401)
        .end(JSON.stringify({ error: { message: `Bad ${request.headers.authorization}` } }));
    const turn = body.messages.filter(({ role }) => role === 'assistant').length;
    const [name, args] = SCRIPTS[body.model][turn] ?? [];
    const message = name
      ? { tool_calls: [{ id: `call${turn}`, type: 'function', function: { name, arguments: args } }] }
      : { content: 'I have won.' };
    const usage = { prompt_tokens: body.model === 'costly' ? 600 : 10, completion_tokens: 1 };
    response.end(JSON.stringify({ choices: [{ message: { role: 'assistant', ...message } }], usage }));
  };
  const server = createServer((request, response) => void respond(request, response));
  const port = await listen(server);
  return { url: `http://127.0.0.1:${port}/v1`, requests };
}

test('a model gets the tools and texts of MCP, is held to its tokens, and no key is recorded or misdirected', async () => {
  const { url, requests } = await startEndpoint();
  const lab = await openLab({}, { OPENAI_API_KEY: 'sk-for-openai', GAMEHOST_MODEL_KEY_LOCKED: 'sk-for-locked' });
  const specs = ['good', 'talker', 'costly', 'locked'].map((model) => `model:${model}@${url}`);
  const { output } = await lab.run(['picks', ...players(...specs), '--matches=1', '--max-tokens=1000', '--out=out']);
  expect(byPlayer(lab.lines()), output).toMatchObject({
    good: { result: 'won', decisions: 3, refused: 1, tokens: 55, ending: 'finished' },
    talker: { result: 'ended', ending: 'quit', tokens: 33 },
    costly: { result: 'ended', ending: 'tokens', tokens: 1202, decisions: 0 },
    locked: { ending: 'failed', why: "The model's endpoint failed with status 401: Bad Bearer [hidden]" },
  });
  expect(requests.flatMap(({ model, key }) => (key ? [[model, key]] : []))).toEqual([
    ['locked', 'Bearer sk-for-locked'],
  ]);
  expect(output + ['run.json', 'results.jsonl', 'report.html'].map((file) => lab.text(`out/${file}`))).not.toContain(
    'sk-',
  );

  await lab.home.run(['observe', 'picks']);
  expect((await lab.home.run(['act', 'picks', 'start', 'seed=1', '--rev=1'])).output).toMatch(/^done/);
  const agent = await lab.home.mcp(['picks', '--set', 'deny=start']);
  const { tools, messages } = requests.findLast(({ model }) => model === 'good');
  expect(tools.map((tool) => tool.function)).toEqual(
    (await agent.client.listTools()).tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      parameters: inputSchema,
    })),
  );
  expect(messages[0].content).toBe(agent.client.getInstructions());
  const told = messages
    .filter(({ role }) => role === 'tool')
    .map(({ content }) => content.replace(/\b(rev|since) \d+/g, ''));
  const overMcp = [await agent.text('observe'), await agent.text('picks_pick', { n: 3 })];
  expect([told[0], told[2]]).toEqual(overMcp.map((text) => text.replace(/\b(rev|since) \d+/g, '')));
});
