import { DIFFICULTIES } from './data.ts';

/** The shape of every client message of release 0.3.1, and two of 0.4.0. Unknown fields are ignored, as the game ignores them. */

const int = (min, max) => (value) => Number.isInteger(value) && value >= min && value <= max;
const number = (max) => (value) => typeof value === 'number' && value >= 0 && value <= max;
const text = (pattern) => (value) => typeof value === 'string' && pattern.test(value);
const oneOf =
  (...values) =>
  (value) =>
    values.includes(value);
const optional = (check) => (value) => value === undefined || check(value);
const orNull = (check) => (value) => value == null || check(value);
const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
const list = (max, check) => (value) => Array.isArray(value) && value.length <= max && value.every(check);
const map = (max, check) => (value) => isObject(value) && list(max, check)(Object.values(value));
const shape = (fields) => (value) =>
  isObject(value) && Object.entries(fields).every(([name, check]) => check(value[name]));

const bool = oneOf(true, false);
const id = text(/^[\w.:-]{1,64}$/);
const hash = text(/^[0-9a-f]{64}$/);
const uid = int(1, 2 ** 31);
const count = int(0, 1e5);
const dir = optional(oneOf('UP', 'RIGHT', 'DOWN', 'LEFT'));
const tile = { row: int(0, 18), col: int(0, 20) };
const entry = { code: text(/^[a-z0-9]{1,6}$/i), testAck: optional(oneOf(true)) };
const offer = { offerId: id, pluginId: id, seq: int(0, 1e6), idx: int(0, 99), cardId: optional(id) };
const share = shape({
  killed: count,
  total: count,
  perfect: bool,
  leaked: list(400, isObject),
  layerGains: isObject,
  unitsEnd: list(64, isObject),
});

export const MESSAGES = {
  hello: {
    name: (name) => text(/^.{1,12}$/s)(name) && name.trim() !== '',
    version: optional(oneOf(1)),
    token: optional(text(/^.{0,64}$/)),
  },
  ping: { c: number(Infinity) },
  'room.create': { mode: oneOf('solo', 'coop'), difficulty: oneOf(...DIFFICULTIES), test: optional(oneOf(true)) },
  'room.join': entry,
  'room.spectate': entry,
  'room.leave': {},
  'room.ready': { ready: bool },
  'room.start': {},
  'room.setDifficulty': { difficulty: oneOf(...DIFFICULTIES) },
  'room.setMode': { modeId: id },
  'room.setAiPicksLast': { on: bool },
  'room.addBot': {},
  'room.removeBot': { seat: int(0, 3) },
  'room.kick': { seat: int(0, 3), playerId: id },
  'room.removeSpectator': { playerId: id },
  'room.rerollSetup': { setupRevision: int(0, 2 ** 31) },
  'room.cancelReroll': { voteId: uid },
  'room.loadout': { entries: map(160, isObject), ops: optional(map(256, isObject)) },
  'room.ownership': { notOwned: list(160, id) },
  'room.diy': { picks: map(8, orNull(shape({ charId: id }))) },
  'room.skins': { skins: map(256, id) },
  'room.setPlugins': { plugins: list(32, shape({ id })) },
  'room.contentReady': { cs: hash, ok: optional(bool) },
  'room.consent': { cs: hash, accept: bool },
  'g.infoReady': { setupRevision: optional(int(0, 2 ** 31)) },
  'g.rerollVote': { voteId: uid, agree: bool },
  'g.bondGroup': { idx: int(0, 1), setupRevision: int(0, 2 ** 31) },
  'g.diyBring': { slots: list(12, id) },
  'g.band': { bandId: id },
  'g.bandSkip': {},
  'g.bandFocus': { bandId: orNull(id) },
  'g.choice': { idx: int(0, 5), choiceId: optional(id) },
  'g.buy': { slot: int(0, 15) },
  'g.refresh': {},
  'g.freeze': {},
  'g.levelUp': {},
  'g.sell': { uid },
  'g.move': {
    uid,
    dir,
    to: (to) => shape({ area: oneOf('board'), ...tile })(to) || shape({ area: oneOf('hand'), idx: int(0, 9) })(to),
  },
  'g.equip': { itemUid: uid, targetUid: uid, replaceUid: orNull(uid) },
  'g.art': { itemUid: uid, ...tile, dir },
  'g.destroy': { uid },
  'g.unequip': { itemUid: uid },
  'g.reward': { idx: int(0, 5) },
  'g.ready': { ready: bool },
  'g.unitStats': { seq: optional(int(0, 2 ** 31)) },
  'g.watch': { fieldId: text(/^.{1,32}$/), playerId: optional(id) },
  'g.emote': { id },
  'g.autoplay': { on: bool },
  'g.pause': { on: bool },
  'g.offer': offer,
  'g.offerRefresh': offer,
  'g.test': { cmd: id, args: optional(map(8, () => true)) },
  'g.leave': {},
  'b.progress': {
    battleId: id,
    gt: number(1e5),
    killed: count,
    total: count,
    resolved: optional(count),
    leaks: optional(number(1e6)),
    done: optional(bool),
    left: optional(map(4, count)),
    bossDmg: optional(number(1e13)),
    by: optional(map(4, number(1e13))),
    leaksBy: optional(map(4, number(1e6))),
  },
  'b.result': {
    battleId: id,
    cs: optional(hash),
    result: shape({ reason: oneOf('cleared', 'timeout', 'forced'), time: number(1e5), perPlayer: map(4, share) }),
  },
  'b.rehearsalResult': { taskId: id, error: optional(oneOf(true)) },
};

export const HEAVY = /^(g\.watch|room\.(loadout|ownership|diy|spectate|setPlugins|skins))$/;

export class Refusal extends Error {
  constructor(code, detail?) {
    super(code);
    Object.assign(this, { code, detail });
  }
}

export function demand(holds, code, detail?) {
  if (!holds) throw new Refusal(code, detail);
}

export function checkShape(message) {
  demand(Object.hasOwn(MESSAGES, message.t), 'BAD_MSG', 'unknown type');
  const fields = { rid: optional(int(0, 2 ** 31)), ...MESSAGES[message.t] };
  for (const [name, check] of Object.entries(fields)) demand(check(message[name]), 'BAD_MSG', `bad field ${name}`);
}
