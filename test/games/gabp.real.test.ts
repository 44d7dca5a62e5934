import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { sharedFile } from '../support/shared.ts';
import { gabpHome } from './gabp-home.ts';
import { GabpMod } from './gabp.ts';

const capture = (...parts) => sharedFile('games', 'gabp', 'captures', ...parts);
const json = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** What the official envelope and method schemas say against a request. */
function officialCheck() {
  const formats = {
    uuid: /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i,
    uri: (text) => URL.canParse(text),
    'date-time': true,
  };
  const ajv = new Ajv({ strict: false, formats });
  const files = readdirSync(capture('schema'), { recursive: true }).filter((file) => file.endsWith('.json'));
  for (const file of files) {
    // Ajv does not know the https form of the draft's address.
    const { $schema: _draft, ...schema } = json(capture('schema', file));
    ajv.addSchema(schema, file.replaceAll('\\', '/'));
  }
  return (request) =>
    ['envelope.schema.json', `methods/${request.method.replace('/', '.')}.request.json`].flatMap((key) =>
      ajv.validate(key, request) ? [] : [`${request.method}: ${ajv.errorsText()}`],
    );
}

test('every kind of request that the pack sends is valid by the official schemas', async () => {
  const mistakesOf = officialCheck();
  expect(mistakesOf(json(capture('conformance', 'invalid', '006_invalid_tool_name.json')))).not.toEqual([]);
  const { mod, agent, act } = await gabpHome({ observe: ['colony/status'] });
  await agent.text('observe');
  await act('colony/build');
  await act('colony/rename', { name: 'Café' });
  await act('resources');
  await act('resources', { pattern: 'gabp://game/*' });
  await act('resource', { uri: 'gabp://game/rules' });
  mod.attention = json(join(capture('conformance', 'valid'), '008_attention_opened_event.json')).payload;
  expect(await agent.text('wait')).toContain(mod.attention.summary);
  expect(await act('acknowledge')).toMatch(/^done/);
  expect(new Set(mod.requests.map(({ method }) => method))).toEqual(new Set(mod.methods));
  expect(mod.requests.flatMap(mistakesOf)).toEqual([]);
});

test("the replies recorded from Lib.GAB's example host replay", async () => {
  const lines = json(capture('recorded', 'libgab-hello-world.json')).map(({ message }) => message);
  const [wrong, token] = lines.flatMap(({ params }) => params?.token ?? []);
  const replyTo = (asked) => lines.find(({ id, type }) => type === 'response' && id === asked.id);
  const mod = new GabpMod();
  mod.recorded = ({ method, params }) => {
    const fits = (line) =>
      method === 'tools/call' ? isDeepStrictEqual(line.params, params) : line.params.token === params.token;
    const asked = lines.findLast((line) => line.method === method && fits(line));
    if (!asked) mod.breaches.push(['not in the recording', method, params]);
    return asked && replyTo(asked);
  };
  const { agent, act, configure } = await gabpHome({ token: wrong }, mod);
  expect(await agent.text('observe')).toContain('BAD_TOKEN');
  configure({ token });
  expect(await agent.text('observe')).toMatch(/HelloWorldHost 1\.0\.0[^]*hello\/echo: message\?\nhello\/ping/);
  expect(await act('hello/echo', { message: 'hi' })).toMatch(/^done: \{"message":"hi"\}/);
  expect(await act('hello/echo', { message: 'café' })).toMatch(/^done: \{"message":"café"\}/);
  // The real host dropped this key without a word.
  expect(await act('hello/echo', { mesage: 'typo' })).toMatch(/BAD_ARGUMENTS.*Did you mean/i);
  mod.write(lines.find(({ type }) => type === 'event'));
  expect(await agent.text('wait', { until: 'size(events) > 0' })).toContain('host/lifecycle: {"state":"stopping"');
  expect(mod.requests.flatMap(officialCheck())).toEqual([]);
});
