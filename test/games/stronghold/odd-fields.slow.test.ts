import { expect, test } from 'vitest';
import { checkView } from '../../../core/observation/check-view.ts';
import { receiveFromGame } from '../../../games/stronghold/connection/receive.ts';
import { gameDataOf } from '../../../games/stronghold/data/records.ts';
import pack from '../../../games/stronghold/index.ts';
import { chapters } from '../../../games/stronghold/reference/chapters.ts';
import { lookUp, overviews } from '../../../games/stronghold/reference/entries.ts';
import { reviewOf } from '../../../games/stronghold/review/figures.ts';
import { sceneOf } from '../../../games/stronghold/scene.ts';
import { stateOf } from '../../../games/stronghold/state.ts';
import { viewOf } from '../../../games/stronghold/view/index.ts';
import { oddFieldFaults } from '../../support/odd-fields.ts';
import { drawn } from '../../support/pictures.ts';
import { DATA } from './stand-in/data.ts';
import { slotOf } from './stand-in/player.ts';
import { GAME_DATA, openTable, passUntil } from './table.ts';

const copy = (value) => JSON.parse(JSON.stringify(value));
const withoutRawFrames = (view) => ({ ...view, sections: { ...view.sections, frames: undefined } });

/** What the first of two seats is sent at each moment of a match, with the action that takes it on from there. */
function moments() {
  const table = openTable({ humans: 2, version: '0.4.0' });
  const [seat, mate] = table.seats;
  const { send } = seat.session.socket;
  const frames = {};
  seat.session.socket.send = (text) => (send(text), (frames[JSON.parse(text).t] = JSON.parse(text)));
  const taken = [];
  const moment = (action) => taken.push({ action, frames: copy(frames), me: seat.session.playerId });
  const both = (action, args) => {
    moment(action);
    for (const each of table.seats) each.act(action, args ?? each.legal(action)[0]);
  };
  mate.act('room_ready', { ready: true });
  seat.act('room_start');
  for (const action of ['info_ready', 'band', 'diy_bring']) both(action);
  seat.change((player) => {
    for (const id of ['chess_char_keeper_a', 'chess_item_spade_a', 'chess_char_thorn_a']) player.gain(id);
    player.shop.rewardOffer = { queued: 1, slots: [slotOf('chess_char_goat_a', 0)] };
  });
  seat.act('move', { uid: 1, row: 9, col: 4 });
  seat.act('equip', { itemUid: 2, targetUid: 1 });
  mate.act('buy', { slot: 0 });
  mate.act('move', mate.legal('move')[0]);
  seat.act('watch', seat.legal('watch')[0]);
  const preparing = seat.scene();
  both('ready');
  moment('choice');
  passUntil(table, 4);
  delete frames['m.private'];
  delete frames['m.public'];
  moment('room_create');
  return { taken, preparing };
}

const { taken, preparing } = moments();

test('no odd field in a frame breaks the view or takes away the way on', async () => {
  const seen = new Set();
  for (const { action, frames, me } of taken) {
    const viewAfter = (sent, { path, how }) => {
      // A frame without its type is no frame.
      if (/^\w+\.\w+(\.t)?$/.test(path)) return undefined;
      const ctx = { live: { playerId: me, simulator: { is: 'ready' } }, saved: {}, event() {} };
      for (const frame of [...Object.values(frames), ...Object.values(sent)]) receiveFromGame(ctx, copy(frame));
      const view = checkView(viewOf(sceneOf(copy(stateOf(ctx)), GAME_DATA, ctx.saved.match)));
      reviewOf(ctx.saved.match, GAME_DATA);
      drawn(pack, withoutRawFrames(view));
      // Dropping a seat's whole entry says that it is not in the match, and another phase or id is no gap.
      if (!path.endsWith('players.0') && !how.startsWith('a'))
        expect(view.legal.map((entry) => entry.action)).toContain(action);
      return withoutRawFrames(view);
    };
    expect(await oddFieldFaults(frames, viewAfter, { seen, mistyped: true }), action).toEqual([]);
  }
});

test('no odd field in the data files breaks the view or the guide', async () => {
  const { chess, config, bands } = DATA;
  const files = {
    ...DATA,
    chess: { chess_char_keeper_a: chess.chess_char_keeper_a, chess_char_thorn_a: chess.chess_char_thorn_a },
    bands: { band_gardener: bands.band_gardener },
    config: { ...config, modes: { mode_multi_funny: config.modes.mode_multi_funny } },
  };
  const viewWith = (damaged) => {
    const data = gameDataOf(damaged);
    const view = checkView(viewOf({ ...preparing, data }));
    expect(view.legal).toContainEqual({ action: 'ready', args: { ready: true } });
    const pages = [...chapters(data, undefined), ...overviews(data), ...lookUp(data, 'e')];
    return {
      ...withoutRawFrames(view),
      legalText: { ...view.legalText, ...Object.fromEntries(pages.map(({ id, text }) => [id, text])) },
    };
  };
  expect(await oddFieldFaults(files, viewWith)).toEqual([]);
});

test('a piece that cannot be used keeps the others in their slots, and is shown', () => {
  const { frames, me } = taken.find(({ action }) => action === 'ready');
  const ctx = { live: { playerId: me }, saved: {}, event() {} };
  const sent = copy(frames);
  sent['m.private'].shop.slots[0] = 'sold';
  for (const frame of Object.values(sent)) receiveFromGame(ctx, frame);
  const { sections, legal } = viewOf(sceneOf(stateOf(ctx), GAME_DATA));
  expect(legal.filter(({ action }) => action === 'buy').map(({ args }) => args.slot)).toEqual([1, 2, 3]);
  expect(sections.odd.rows).toEqual([{ key: 'm.private shop.slots[0]', text: 'unusable: sold' }]);
});
