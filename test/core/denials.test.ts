import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { actionName } from '../../core/pack/declared.ts';
import { mergeSettings } from '../../core/packaging/merge-settings.ts';
import { settingValue } from '../../core/packaging/settings.ts';
import { permits } from '../../core/play/permissions.ts';
import { toolName } from '../../core/schema/tool-schema.ts';

const manifestOf = (id) => JSON.parse(readFileSync(new URL(`../../games/${id}/plugin.json`, import.meta.url), 'utf8'));
const PACKS = Object.fromEntries(['showdown', 'go', 'neuro', 'spire'].map((id) => [id, manifestOf(id)]));
const KNOWN = { ids: () => Object.keys(PACKS), manifestOf: (id) => PACKS[id], wasPlayed: (id) => id === 'chess' };

/** 'denied', 'allowed', or the message with which the action is refused. */
function fate(seat, action, { config = {}, pack = PACKS[seat.split(':')[0]], atRunTime, ...client }) {
  const configured = { games: config, placeOf: (path) => path.join('/') };
  try {
    const { denials } = mergeSettings(pack, seat, { ...client, configured }, KNOWN);
    if (denials.mistake) throw denials.mistake;
    if (!denials.permits([])(action, 'write', atRunTime?.[action])) return 'denied';
    denials.refuseIfInDoubt({ action, kinds: ['write'], atRunTime });
    return 'allowed';
  } catch (error) {
    expect(error.code, error.stack).toBe('BAD_SETTING');
    return error.message;
  }
}

const denying = (deny, game = 'showdown') => ({ config: { [game]: { deny } } });

test.each([
  'forfeit',
  ' Forfeit ',
  'ｆｏｒｆｅｉｔ',
  'forfeit\u200b',
  '"forfeit"',
  '“forfeit”',
  'FORF*',
  'showdown.forfeit',
  'showdown_forfeit',
  'showdown_f*',
  'mcp__gamehost__showdown_forfeit',
  'mcp_gamehost_showdown_forfeit',
  'switch, forfeit',
  'switch forfeit',
  'switch;forfeit',
  'switch，forfeit',
  'switch、forfeit',
  'switch|forfeit',
  '[switch, forfeit]',
  "['switch', 'forfeit']",
  '["forfeit"]',
  '@("switch","forfeit")',
  '{switch, forfeit}',
])('a denial written as %j holds, and for nothing else', (text) => {
  for (const sources of [denying(text), denying([text]), { env: { GAMEHOST_SHOWDOWN_DENY: text } }]) {
    expect(fate('showdown', 'forfeit', sources)).toBe('denied');
    expect(fate('showdown', 'move', sources)).toBe('allowed');
  }
});

test.each([
  ...['Showdown', ' showdown ', 'ｓｈｏｗｄｏｗｎ', 'showdown:1'].map((key) => denying('forfeit', key)),
  ...[
    'gamehost_showdown_deny',
    'GAMEHOST_Showdown_DENY',
    'GAMEHOST_DENY',
    'GAMHOST_SHOWDOWN_DENY',
    'SHOWDOWN_DENY',
  ].map((name) => ({ env: { [name]: 'forfeit' } })),
  ...['deny', 'Deny', 'Showdown.deny', 'showdown:1.deny', 'games.showdown.deny', 'showdown_deny'].map((key) => ({
    set: { [key]: 'forfeit' },
  })),
])('a denial under %j holds, and leaves another game alone', (sources) => {
  expect(fate('showdown', 'forfeit', sources)).toBe('denied');
  expect(fate('go', 'resign', sources)).toBe('allowed');
});

test.each([
  [denying('forfeit', 'shodown'), /games\/shodown\/deny.*"shodown".*Did you mean "showdown"/],
  [denying('write', 'Pokemon Showdown'), /"pokemon showdown".*Did you mean "showdown"/],
  [denying('forfeit', 'showdown:0'), /"showdown:0"/],
  [denying('forfeit', 'pokemon'), /covers forfeit, but is for "pokemon"/],
  [denying('forfiet'), /"forfiet".*Did you mean "forfeit"/],
  [denying('forfiet*'), /"forfiet\*".*Did you mean "forfeit"/],
  [denying('switch surrender'), /"surrender".*showdown has: start, join, move/],
  [denying({ forfeit: true }), /must be a list of strings/],
  [{ config: { showdown: { Deny: 'forfeit' } } }, /"Deny".*Did you mean "deny"/],
  [{ env: { GAMEHOST_SHODOWN_DENY: 'forfeit' } }, /GAMEHOST_SHODOWN_DENY.*Did you mean "showdown"/],
  [{ env: { GAMEHOST_SHOWDOWN_2_DENY: 'forfeit' } }, /GAMEHOST_SHOWDOWN_2_DENY/],
  [
    { env: { GAMEHOST_SHOWDOWN_DNEY: 'forfeit' } },
    /^The variable GAMEHOST_SHOWDOWN_DNEY is no setting. Did you mean "deny"\?$/,
  ],
  [{ set: { 'shodown.deny': 'forfeit' } }, /--set shodown.deny/],
])('the mistake in %j is refused by name, and leaves another game alone', (sources, message) => {
  expect(fate('showdown', 'forfeit', sources)).toMatch(message);
  expect(fate('go', 'resign', sources)).toBe('allowed');
});

test('a denial for all games must name an action of one of them', () => {
  expect(fate('showdown', 'move', { set: { deny: 'resign' } })).toBe('allowed');
  expect(fate('showdown', 'move', { set: { deny: 'resign' }, games: ['showdown'] })).toMatch(/"resign"/);
  expect(fate('showdown', 'move', { set: { deny: 'surrender' } })).toMatch(/"surrender"/);
});

test('settings of a pack that is gone, patterns for actions to come and other programs’ variables stop nothing', () => {
  const config = {
    chess: { deny: ['resign', 'write'] },
    nim: { port: 1, deny: 'take' },
    goo: { port: 1 },
    go: { deny: 'debug_*' },
  };
  expect(fate('go', 'resign', { config, env: { HOSTS_DENY: '*', DENY: '*' } })).toBe('allowed');
});

test('denials add up over every source, and one for a seat holds on that seat', () => {
  const actions = Object.keys(PACKS.spire.actions).slice(0, 8);
  const [a, b, c, d, e, f, g, h] = actions;
  const sources = {
    pack: { ...PACKS.spire, settings: { deny: { type: 'array', default: [a], env: ['BARRED'] } } },
    config: { spire: { deny: [b] }, 'spire:2': { deny: [c] }, Spire: { deny: null } },
    env: { GAMEHOST_SPIRE_DENY: d, BARRED: e },
    set: { deny: f, 'spire.deny': [g], 'spire:2.deny': h },
  };
  const allowedOn = (seat) => actions.filter((action) => fate(seat, action, sources) !== 'denied');
  expect(allowedOn('spire:2')).toEqual([]);
  expect(allowedOn('spire')).toEqual([c, h]);
});

test('an action that a game declares is denied by the game’s name, ours, and its tool’s', () => {
  const names = fc.oneof(fc.string({ unit: 'grapheme', minLength: 1 }), fc.string({ minLength: 1, maxLength: 90 }));
  fc.assert(
    fc.property(names, (name) => {
      const action = actionName(name);
      const tool = toolName('neuro', action);
      for (const text of [name, action, tool, `mcp__gamehost__${tool}`])
        expect(permits([], [text], 'neuro')(action, 'write', { gameName: name }), text).toBe(false);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a game’s own names take patterns, and a slip in one is refused at that action', () => {
  const names = ['使用 道具', 'write letter', 'attack', 'slot1', 'wave'];
  const atRunTime = Object.fromEntries(names.map((gameName) => [actionName(gameName), { gameName }]));
  const stopped = (deny) =>
    names.filter((name) => fate('neuro', actionName(name), { ...denying(deny, 'neuro'), atRunTime }) !== 'allowed');
  expect(stopped('使用*')).toEqual(['使用 道具']);
  expect(stopped('Write Letter, attack')).toEqual(['write letter', 'attack']);
  expect(stopped(['slot2', 'jump'])).toEqual([]);
  expect(fate('neuro', 'attack', { ...denying('atack', 'neuro'), atRunTime })).toMatch(
    /"atack".*Did you mean "attack"/,
  );
});

test('a setting is held to its type, bounds and choices, and a secret is never quoted', () => {
  const port = { type: 'integer', minimum: 1, maximum: 9 };
  expect(settingValue('It', port, ' 9 ')).toBe(9);
  for (const wrong of [0, 10, 1.5, 'x', null, [1]])
    expect(() => settingValue('It', port, wrong)).toThrow('It must be a whole number of at least 1 and at most 9, not');
  expect(() => settingValue('It', { type: 'string', enum: ['a', 'b'] }, 'c')).toThrow('one of a, b, not "c"');
  expect(() => settingValue('It', { type: 'array' }, [1])).toThrow('a list of strings');
  expect(() => settingValue('It', { type: 'boolean' }, 'maybe')).toThrow('true or false');
  expect(() => settingValue('It', { type: 'string', secret: true }, ['hunter2'])).toThrow(/^It must be text\.$/);
});
