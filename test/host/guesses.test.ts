import { expect, test } from 'vitest';
import { Guesses, SOURCES_KEPT } from '../../host/doors/http/guesses.ts';
import { VirtualClock } from '../simulation/virtual-time.ts';
import { tallyHome } from '../support/test-packs.ts';
import { bearer, issue, mcp, send, serve } from './http-support.ts';

const MINUTE = 60_000;

/** How many guesses are looked at in a minute, when each of these sources guesses as fast as it may. */
async function guessesChecked(sources) {
  const clock = new VirtualClock();
  const guesses = new Guesses(clock);
  let checked = 0;
  const wrong = () => void (checked += clock.now() < MINUTE ? 1 : 0);
  const guesser = async (source) => {
    while (clock.now() < MINUTE) await guesses.check(source, wrong).catch(() => clock.sleep(1_000));
  };
  await clock.run(Promise.all(sources.map(guesser)), 2 * MINUTE);
  return checked;
}

test('guessing is slow, in parallel and from many sources too', async () => {
  const alone = await guessesChecked(['a']);
  expect(alone).toBeGreaterThan(5);
  expect(alone).toBeLessThan(20);
  expect(await guessesChecked(Array(30).fill('a'))).toBeLessThanOrEqual(alone);
  expect(await guessesChecked(Array.from({ length: 30 }, (_, at) => `source ${at}`))).toBeLessThanOrEqual(300);
});

test('a right password waits its turn, but not for guesses from elsewhere once it has been right', async () => {
  const clock = new VirtualClock();
  const guesses = new Guesses(clock);
  const msFor = async (source, isRight) => {
    const before = clock.now();
    await guesses.check(source, () => isRight);
    return clock.now() - before;
  };
  const play = async () => {
    expect(await msFor('owner', true)).toBe(0);
    for (let count = 0; count < 10; count++) await msFor('guesser', false);
    expect(await msFor('owner', true)).toBe(0);
    expect(await msFor('guesser', true)).toBe(5_000);
    for (let count = 0; count < SOURCES_KEPT; count++) await msFor(`source ${count}`, false);
    await msFor('guesser', false);
    expect(await msFor('guesser', false), 'the oldest source is forgotten').toBe(0);
  };
  expect(await clock.run(play(), 60 * MINUTE)).toBe(true);
});

test('a flood of wrong passwords is turned away, while tokens and open sessions go on', async () => {
  const { home } = await tallyHome();
  const { url } = await serve(home, [], { MCP_HTTP_USER: 'ann', MCP_HTTP_PASSWORD: 'open sesame' });
  const basic = (password) => ({ authorization: `Basic ${btoa(`ann:${password}`)}` });
  const token = await issue(home, 'agent');
  const agent = await mcp(`${url}/mcp`, basic('open sesame'));
  const status = async (headers) => (await send(`${url}/api/games`, { headers })).status;
  const statuses = [];
  for (let count = 0; count < 40; count++)
    status(basic(`guess ${count}`)).then(
      (code) => statuses.push(code),
      () => {},
    );
  await expect.poll(() => statuses.filter((code) => code === 429).length).toBeGreaterThan(10);
  expect(await status(bearer(token))).toBe(200);
  expect(await agent.call('games')).toContain('tally');
  expect(statuses).toContain(401);
  expect(statuses.length).toBeLessThan(40);
});
