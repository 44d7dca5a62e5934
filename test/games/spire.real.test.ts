import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { receiptVerdict } from '../../games/spire/mod/api.ts';
import { faultsOfOddCopies } from './spire/odd.ts';
import { offlineSeat } from './spire/offline.ts';
import { capture, linesOf, recordedRuns, replay, spireTokens } from './spire/recordings.ts';
import { spireTable } from './spire/table.ts';

const runs = recordedRuns();
const linesOfRun = (run) => runs.find(({ name }) => name === run).lines;
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** What a player must be able to read, worked out from the state alone. */
function factsOf(state) {
  const { player, battle } = state;
  const block = state[state.state_type] ?? {};
  const enemies = battle?.enemies ?? [];
  const wares = (block.items ?? block.shop?.items ?? []).filter(
    (item) => item.is_stocked !== false && item.type !== 'card',
  );
  const named = [
    ...['hand', 'relics', 'potions', 'status'].flatMap((list) => player?.[list] ?? []),
    ...enemies.flatMap((enemy) => [enemy, ...enemy.status]),
    ...[block.cards, block.relics, block.options, block.bundles?.flatMap(({ cards }) => cards)].flatMap(
      (list) => list ?? [],
    ),
  ];
  const cards = [...(player?.hand ?? []), ...(block.cards ?? [])];
  return [
    ...named.map((thing) => thing.name ?? thing.title ?? thing),
    ...cards.flatMap(({ description }) => description.split(/\s*\d* ?\[\w+\.png\]|\n/)),
    ...[...enemies, ...(player ? [player] : [])].map(({ hp, max_hp }) => `${hp}/${max_hp}`),
    ...enemies.flatMap(({ intents }) => intents.map(({ type, label }) => `${type} ${label}`.trim())),
    ...wares.flatMap((item) => [
      item.price && `${item.price} gold`,
      item.card_name ?? item.relic_name ?? item.potion_name ?? item.description,
    ]),
    ...(block.next_options ?? []).map(({ col, type }) => `col ${col}: ${type}`),
    player && `gold: ${player.gold}`,
    block.boss?.name,
    block.event_name,
    block.prompt,
  ].filter(Boolean);
}

const lostFrom = (text, state) => factsOf(state).filter((fact) => !text.includes(fact));

/** Read from the state alone: a hand not yet dealt, a played card not yet landed, a room not yet usable. */
function isMidAction({ line, before }) {
  const cards = ({ player }) =>
    player.hand.length + player.draw_pile_count + player.discard_pile_count + player.exhaust_pile_count;
  const { state, action } = line;
  if (state.battle?.round === 1 && state.player.hand.length < 5 && state.player.discard_pile_count === 0) return true;
  if (state.battle) return action?.action === 'play_card' && cards(state) < cards(before.line.state);
  if (state.map) return action?.action === 'choose_map_node';
  return (
    state.state_type === 'unknown' ||
    Boolean(state.treasure?.message) ||
    same(state.rest_site, { options: [], can_proceed: false })
  );
}

test.each(runs)('$name: nothing is lost, and what took effect was offered and judged done', async ({ lines }) => {
  for (const step of await replay(lines)) {
    const { line, before, view, call, sent, verdict, full } = step;
    const at = `step ${line.step}`;
    expect(lostFrom(full, line.state), at).toEqual([]);
    expect(view.sections.odd, at).toBeUndefined();
    if (view.status === 'busy') expect(isMidAction(step), at).toBe(true);
    const tookEffect = line.reply?.status === 'ok' && !same(line.state, before.line.state);
    if (!tookEffect || before.view.status === 'busy') continue;
    expect(call, at).toBeDefined();
    expect(sent.action, at).toBe(line.action.action);
    const { player, battle } = before.line.state;
    if (sent.action === 'play_card')
      expect(player.hand[sent.card_index].id, at).toBe(player.hand[line.action.card_index].id);
    if (sent.target)
      expect(battle.enemies.find(({ combat_id }) => `${combat_id}` === sent.target).entity_id, at).toBe(
        line.action.target,
      );
    if (view.status !== 'busy') expect(verdict?.outcome, at).toBe('done');
  }
});

test.each([
  ['race-map', [4, 5, 6, 17, 18, 34, 35, 50, 51, 52]],
  ['race-end-turn', [4, 5, 6]],
  ['race-rest-site', [70]],
  ['early-refusals', [89]],
  ['unknown-at-run-start', [0, 1]],
])('%s: no state of a race is at rest', async (run, racing) => {
  const steps = await replay(linesOfRun(run));
  for (const step of racing) expect(steps[step].view, `step ${step}`).toMatchObject({ status: 'busy', legal: [] });
});

test('no state of the settled run is busy, and clicks that do nothing are not offered', async () => {
  expect((await replay(linesOfRun('settled-to-game-over'))).filter(({ view }) => view.status === 'busy')).toEqual([]);
  expect((await replay(linesOfRun('full-potion-belt').slice(0, 56)))[54].call).toBeUndefined();
  expect((await replay(linesOfRun('preview-ignores-clicks').slice(0, 46)))[44].call).toBeUndefined();
});

test('through the host, a map choice is answered only after the recorded race', async () => {
  const { spire, call, act } = await spireTable({ settings: { patience_ms: 10_000 } });
  const states = linesOfRun('race-end-turn').map(({ state }) => state);
  const script = [states[3], states[4], states[5]].flatMap((state) => Array(6).fill(state));
  let sent = false;
  spire.onPost = () => [200, { status: (sent = 'ok') }];
  spire.onRead = () => [200, sent ? (script.shift() ?? states[8]) : states[3]];
  await call('observe');
  expect(await act('choose_map_node', { col: 0 })).toMatchObject({ outcome: 'done', view: { player: { energy: 3 } } });
  expect(script).toEqual([]);
});

test('single states render whole, and never show the draw order', async () => {
  const files = readdirSync(capture('states')).filter((file) => file.endsWith('.json'));
  const states = [
    ...files.map((file) => JSON.parse(readFileSync(capture('states', file), 'utf8'))),
    ...[capture('states', 'combat-openings.jsonl.gz'), capture('handmade.jsonl')]
      .flatMap(linesOf)
      .map(({ state }) => state),
  ];
  expect(states).toHaveLength(43);
  for (const state of states) {
    const seat = offlineSeat();
    const { view } = await seat.read(state);
    expect(lostFrom(seat.full(view), state), state.state_type).toEqual([]);
    if (!state.player?.draw_pile) continue;
    state.player.draw_pile_ordered?.reverse();
    state.player.draw_pile.reverse();
    expect((await offlineSeat().read(state)).view.sections).toEqual(view.sections);
  }
});

test('play goes on with any one field of a real state null or missing', async () => {
  const files = readdirSync(capture('states')).filter((file) => file.endsWith('.json'));
  const states = files.map((file) => JSON.parse(readFileSync(capture('states', file), 'utf8')));
  const handMade = linesOf(capture('handmade.jsonl')).map(({ state }) => state);
  expect(await faultsOfOddCopies([...states, ...handMade])).toEqual([]);
});

test('each recorded refusal is a refusal, and no ok settles anything', () => {
  for (const { status, text } of linesOf(capture('replies.jsonl'))) {
    const verdict = receiptVerdict({ status: 200, body: { status, [status === 'ok' ? 'message' : 'error']: text } });
    expect(verdict?.outcome, text).toBe(status === 'ok' ? undefined : 'refused');
  }
});

test("deltas cost at most 1/10 of the mod's JSON, and full observations 1/3", async () => {
  const counts = await spireTokens();
  const total = (field) => counts.reduce((sum, run) => sum + run[field], 0);
  const settled = counts.find(({ run }) => run === 'settled-to-game-over');
  for (const { json, deltas, full } of [
    settled,
    { json: total('json'), deltas: total('deltas'), full: total('full') },
  ]) {
    expect(json / deltas).toBeGreaterThanOrEqual(10);
    expect(json / full).toBeGreaterThanOrEqual(3);
  }
  for (const { run, json, deltas, states } of counts)
    if (states > 10) expect(json / deltas, run).toBeGreaterThanOrEqual(10);
});
