import { mend, UNKNOWN, type Oddity, type Shape } from 'gamehost/pack';
import { isRecord, type Card, type Frame, type Frames, type Match, type Own, type Room, type Slot } from '../wire.ts';

/** The fields that the pack reads in each frame. Lists in which a thing's place counts are mended by `places`. */

const names = ['string'] as const;
const optional = (shape: Shape, fields: string) =>
  Object.fromEntries(fields.split(' ').map((name) => [`${name}?`, shape]));

const MEMBER = { 'playerId!': 'string', name: 'string', 'connected?': 'boolean' } as const;
const SEAT = { ...MEMBER, seat: 'number', ...optional('boolean', 'isBot ready'), 'content?': 'string' } as const;
const BOND = {
  'bondId!': 'string',
  count: 'number',
  tier: 'number',
  layers: 'number',
  ...optional('boolean', 'active off'),
  'thresholds?': ['number'],
} as const;
const CARD = {
  ...optional('string', 'kind id name desc enemyKey payout'),
  ...optional('number', 'price count rounds coin'),
};
const PIECE = {
  'uid!': 'number',
  kind: 'string',
  id: 'string',
  'items?': [{ 'uid!': 'number', id: 'string' }],
  ...optional('number', 'count ownerUid'),
} as const;
const SLOT = { id: 'string', price: 'number', 'kind?': 'string', 'sold?': 'boolean' } as const;
const SEEN = [
  { defId: 'string', x: 'number', y: 'number', ...optional('string', 'area dir'), 'items?': names },
] as const;
const EFFECTS = [{ id: 'string', ...optional('string', 'name desc counterText'), 'counter?': 'number' }] as const;
const SPAWNS = [{ enemyKey: 'string', count: 'number', gate: 'string', t: 'number' }] as const;
const POOL = { 'hp!': 'number', max: 'number' } as const;

const SHAPES: Record<string, Shape> = {
  'room.state': {
    code: 'string',
    hostId: 'string',
    mode: 'string',
    difficulty: 'string',
    inMatch: 'boolean',
    'spectators?': [MEMBER],
    'content?': { ...optional('string', 'cs modeId'), 'vanilla?': 'boolean', 'plugins?': ['any'], 'modes?': ['any'] },
  },
  'm.public': {
    phase: 'string',
    round: 'number',
    lastRound: 'number',
    bossRound: 'number',
    modeId: 'string',
    stageId: 'string',
    ...optional('number', 'hiddenRound deadline serverNow setupRevision teamLp overtimeAt'),
    ...optional('string', 'bossId hiddenBossId'),
    ...optional(names, 'disabledBonds drawnDisabledBonds bannedChess'),
    ...optional(['any'], 'factions offers'),
    'paused?': 'boolean',
    'rerollVote?': { 'id!': 'number', proposerId: 'string', voters: names, agreed: names },
    'bossPairs?': [names],
    players: [
      {
        ...SEAT,
        lp: 'number',
        shopLevel: 'number',
        boardCount: 'number',
        bonds: [BOND],
        status: 'string',
        'bandId?': 'string',
        ...optional('boolean', 'alive autoplay'),
        ...optional('number', 'pendingLp uniteLeft'),
      },
    ],
    fields: [{ 'fieldId!': 'string', players: names, 'progress?': { killed: 'number', total: 'number' } }],
    'draft?': { order: names, 'turn?': 'string', picks: { '*': 'string' }, skipsLeft: { '*': 'number' } },
    'sp?': {
      ...optional('string', 'name desc turn'),
      order: names,
      picks: { '*': 'number' },
      taken: { '*': 'string' },
    },
    'bondChoice?': { groups: [names], 'picked?': 'number' },
    'diyCheck?': { 'limits?': { '*': 'number' }, 'picks?': { '*': names } },
    'unite?': { helpers: names, leakers: names },
    'uniteResult?': { through: 'number', losses: { '*': 'number' } },
    'bossHp?': POOL,
  },
  'm.private': {
    lp: 'number',
    funds: 'number',
    deployCap: 'number',
    deployCount: 'number',
    'bandId?': 'string',
    ...optional('boolean', 'alive ready canReady'),
    'personalChoice?': { id: 'string' },
    shop: {
      level: 'number',
      maxLevel: 'number',
      upgradePrice: 'number',
      refreshPrice: 'number',
      freeRefreshes: 'number',
      'rewardOffer?': { 'queued?': 'number' },
    },
    board: [{ ...PIECE, 'row!': 'number', 'col!': 'number', dir: 'string' }],
    bonds: [BOND],
    'effects?': EFFECTS,
    'nextEnemies?': SPAWNS,
    'loadout?': { '*': { 'skill?': 'number', 'module?': 'string' } },
    'diy?': { '*': { charId: 'string' } },
    'diyBanned?': names,
    'prepMapChars?': SEEN,
    'bossMate?': { playerId: 'string', units: SEEN },
  },
  'm.result': {
    reason: 'string',
    roundsPassed: 'number',
    'teamLp?': 'number',
    'victory?': 'boolean',
    players: [
      {
        playerId: 'string',
        seat: 'number',
        name: 'string',
        lp: 'number',
        roundsPassed: 'number',
        'bandId?': 'string',
        'stats?': { '*': 'number' },
        'bonds?': [{ 'bondId!': 'string', 'layers?': 'number' }],
        'lineup?': [{ 'id!': 'string', ...optional('number', 'row col'), 'items?': names }],
      },
    ],
  },
  'm.field': { fieldId: 'string', 'units?': SEEN, 'effects?': EFFECTS, 'nextEnemies?': SPAWNS },
  'm.unitStats': {
    units: [
      {
        'uid!': 'number',
        maxHp: 'number',
        atk: 'number',
        def: 'number',
        res: 'number',
        interval: 'number',
        blockCnt: 'number',
      },
    ],
  },
  'b.pool': { hp: 'number', max: 'number', 'teamLp?': 'number' },
};

/** A list whose indices go into actions, so that a member which cannot be used leaves its place empty. */
function places<Thing>(sent: unknown, shape: Shape, path: string, odd: Oddity[]): (Thing | null)[] {
  if (!Array.isArray(sent)) odd.push({ path, text: 'missing' });
  return (Array.isArray(sent) ? sent : []).map((member, at) => {
    const mended = mend<{ place?: Thing }>({ place: member }, { 'place?': shape });
    odd.push(...mended.odd.map((oddity) => ({ ...oddity, path: oddity.path.replace('place', `${path}[${at}]`) })));
    return mended.value?.place ?? null;
  });
}

function cardsOf(sent: unknown, path: string, odd: Oddity[]): Card[] {
  return places<Card>(sent, CARD, path, odd).map((card) => card ?? { soldOut: true });
}

function completeRoom(room: Room, known: Frames, odd: Oddity[]): void {
  const before = known['room.state'];
  room.seats = places(room.seats, SEAT, 'seats', odd);
  if (room.code === UNKNOWN) room.code = before?.code ?? UNKNOWN;
  room.inMatch ??= before?.inMatch ?? false;
  if (room.hostId === UNKNOWN) room.hostId = before?.hostId ?? room.seats.find(Boolean)?.playerId ?? UNKNOWN;
  for (const seat of room.seats) if (seat) seat.connected ??= true;
}

function completeMatch(match: Match, known: Frames, odd: Oddity[]): void {
  const before = known['m.public'];
  if (match.phase === UNKNOWN) match.phase = before?.phase ?? UNKNOWN;
  // Without its own entry a seat would take itself for a spectator.
  if (odd.some(({ path, setAside }) => path === 'players' || (setAside && /^players\[\d+\]$/.test(path))))
    for (const seat of known['room.state']?.seats ?? []) {
      if (!seat || match.players.some(({ playerId }) => playerId === seat.playerId)) continue;
      const [player] =
        mend<Match>({ players: [{ ...seat, ready: false }] }, SHAPES['m.public'] ?? {}).value?.players ?? [];
      if (player) match.players.push(player);
    }
  for (const player of match.players) {
    player.alive ??= !['dead', 'left'].includes(player.status);
    player.ready ??= player.status === 'ready';
    player.connected ??= true;
    player.autoplay ??= false;
  }
  for (const draft of [match.draft, match.sp])
    if (draft) draft.turn ??= draft.order.find((playerId) => draft.picks[playerId] === undefined) ?? null;
  if (match.sp) match.sp.cards = cardsOf(match.sp.cards, 'sp.cards', odd);
}

function completeOwn(own: Own, odd: Oddity[]): void {
  const { shop, personalChoice } = own;
  own.hand = places(own.hand, PIECE, 'hand', odd);
  own.temp = places(own.temp, PIECE, 'temp', odd);
  own.equipHand &&= places(own.equipHand, PIECE, 'equipHand', odd);
  shop.slots = places(shop.slots, SLOT, 'shop.slots', odd);
  if (shop.rewardOffer)
    shop.rewardOffer.slots = places<Slot>(shop.rewardOffer.slots, SLOT, 'shop.rewardOffer.slots', odd);
  if (personalChoice) personalChoice.cards = cardsOf(personalChoice.cards, 'personalChoice.cards', odd);
  own.alive ??= true;
  own.ready ??= false;
  own.canReady ??= own.alive && !personalChoice && !own.temp.some(Boolean);
}

/** A frame in which all that the pack reads can be read, and what was wrong with it. `known` has the frames before. */
export function mendFrame(sent: Frame, known: Frames): { frame: Frame; odd: Oddity[] } {
  const shape = Object.hasOwn(SHAPES, sent.t) ? SHAPES[sent.t] : undefined;
  const { value, odd } = shape ? mend<object>(sent, shape) : { value: sent, odd: [] };
  if (sent.t === 'room.state') completeRoom(value as Room, known, odd);
  if (sent.t === 'm.public') completeMatch(value as Match, known, odd);
  if (sent.t === 'm.private') completeOwn(value as Own, odd);
  return { frame: isRecord(value) ? (value as Frame) : sent, odd };
}
