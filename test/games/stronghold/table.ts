import { checkView } from '../../../core/observation/check-view.ts';
import { frameOf } from '../../../games/stronghold/actions/prepare.ts';
import { receiveFromGame } from '../../../games/stronghold/connection/receive.ts';
import { gameDataOf } from '../../../games/stronghold/data/records.ts';
import pack from '../../../games/stronghold/index.ts';
import { sceneOf } from '../../../games/stronghold/scene.ts';
import { stateOf } from '../../../games/stronghold/state.ts';
import { viewOf } from '../../../games/stronghold/view/index.ts';
import { DATA } from './stand-in/data.ts';
import { checkShape } from './stand-in/messages.ts';
import { Room } from './stand-in/room.ts';
import { Session } from './stand-in/server.ts';

export const GAME_DATA = gameDataOf(DATA);
const copy = (value) => JSON.parse(JSON.stringify(value));

/** The stand-in's rules joined to the pack's pure parts, with no host or socket between them. */
export function openTable({ humans = 1, data = GAME_DATA, ...options } = {}) {
  const server = {
    options: { combatMode: 'server', content: 'c'.repeat(64), ...options },
    holding: new Set(),
    takeovers: [],
  };
  const room = new Room(server, 'ABCD', { mode: humans > 1 ? 'coop' : 'solo', difficulty: 'FUNNY' });
  const sync = () => {
    for (const session of room.sessions) room.resync(session);
  };
  const seats = Array.from({ length: humans }, (_, index) => {
    const events = [];
    const session = Object.assign(new Session(), { name: `Player ${index}` });
    const ctx = {
      live: { playerId: session.playerId, simulator: { is: 'ready' } },
      saved: {},
      event: (...event) => events.push(event),
    };
    session.socket = { send: (text) => receiveFromGame(ctx, JSON.parse(text)) };
    room.seat(session);
    const scene = () => sceneOf(copy(stateOf(ctx)), data, ctx.saved.match);
    const view = () => checkView(viewOf(scene()));
    return {
      ctx,
      events,
      session,
      scene,
      view,
      text: (section, key) => view().sections[section]?.rows.find((row) => row.key === String(key))?.text,
      legal: (action) =>
        view()
          .legal.filter((entry) => entry.action === action)
          .map(({ args }) => args),
      /** Changes this seat's player, as the game's own effects would. */
      change(edit) {
        const changed = edit(room.match.playerOf(session));
        sync();
        return changed;
      },
      /** Throws the stand-in's refusal, and returns the pack's verdict. */
      act(action, args = {}) {
        const [call, before] = [{ action, args }, scene()];
        const frame = copy(frameOf(call, before));
        checkShape(frame);
        room.handle(session, frame);
        sync();
        const step = { call, before: before.state, receipt: { t: 'ok' }, after: scene().state };
        const verdict = pack.judge(step);
        if (verdict) pack.concluded(ctx, step, verdict);
        return verdict;
      },
    };
  });
  sync();
  return { room, seats, sync };
}

/** A table at the first preparation. */
export function preparingTable(options = {}) {
  const table = openTable(options);
  const [host, ...guests] = table.seats;
  for (const guest of guests) guest.act('room_ready', { ready: true });
  host.act('room_start');
  for (const seat of table.seats) seat.act('info_ready');
  for (const seat of table.seats) seat.act('band', seat.legal('band')[0] ?? { bandId: 'band_gardener' });
  for (const seat of table.seats) for (const args of seat.legal('diy_bring')) seat.act('diy_bring', args);
  return table;
}

/** Everyone passes, taking the first card, until the preparation of `round`. */
export function passUntil({ room, seats }, round) {
  while (room.match && (room.match.round < round || room.match.phase !== 'PREP')) {
    const picker = seats.find((seat) => seat.legal('choice').length > 0);
    if (picker) picker.act('choice', picker.legal('choice').at(-1));
    else for (const seat of seats) seat.act('ready', { ready: true });
  }
}
