import { Ledger } from '../../host/storage/ledger.ts';
import { Agent } from './agent.ts';
import { ModelGame } from './model-game.ts';
import { ModelHost } from './model-host.ts';
import { Referee } from './referee.ts';
import { dice, VirtualClock } from './virtual-time.ts';

/** How often each fault strikes at an opportunity, in a schedule that has it. */
export const FAULT_RATES = {
  crash: 0.015,
  'failed write': 0.1,
  'lost request': 0.04,
  'late request': 0.04,
  'lost reply': 0.05,
  'late reply': 0.08,
  'doubled reply': 0.2,
  'malformed reply': 0.05,
  refusal: 0.2,
  'ignored action': 0.35,
  'slow action': 0.2,
  'slow codec': 0.15,
  reload: 0.1,
  'runner crash': 0.03,
  cancellation: 0.2,
  'late cancellation': 0.15,
  'hand play': 0.5,
  restart: 0.25,
  'dropped link': 0.2,
  silence: 0.1,
  takeover: 0.2,
  'full disk': 0.1,
};
const TIME_LIMIT_MS = 3_600_000;

function createWorld(seed, database, struck) {
  const roll = dice(seed);
  const faults = new Set(Object.keys(FAULT_RATES).filter(() => roll.chance(0.35)));
  const world = {
    roll,
    faults,
    clock: new VirtualClock(),
    kind: roll.pick(['receipt', 'receipt', 'polled', 'polled', 'saved']),
    leaseMs: roll.pick([100, 2_000, 20_000]),
    ledger: database.seat('model'),
    matches: database.matches,
    diskIsFull: false,
    fault(name) {
      if (!faults.has(name) || !roll.chance(FAULT_RATES[name])) return false;
      struck[name] = (struck[name] ?? 0) + 1;
      return true;
    },
    crashed() {
      world.referee.writer = undefined;
      // Only a takeover that was reported as stored has to outlast the host.
      world.referee.takenOver &&= world.takeoverWasStored;
      world.ready = world.clock.sleep(roll.below(300)).then(() => (world.host = new ModelHost(world)));
    },
    async reachHost() {
      while (world.host.dead) await world.ready;
      return world.host;
    },
  };
  world.referee = new Referee(world);
  world.game = new ModelGame(world, world.kind === 'polled');
  world.host = new ModelHost(world);
  return world;
}

async function takeOver(world) {
  const host = await world.reachHost();
  Object.assign(world.referee, { takenOver: true, writer: undefined });
  world.takeoverWasStored = false;
  try {
    host.seat.takeOver('a person');
    world.takeoverWasStored = true;
  } catch {
    // The person is told that it will not outlast a restart.
  }
}

async function resume(world) {
  const host = await world.reachHost();
  world.referee.takenOver = false;
  try {
    host.seat.lease.resume();
  } catch {
    // It stays taken over, which is safe.
  }
}

/** Whatever happens beside the calls: to the game, the disk, and by the person. */
async function surroundings(world, isOver) {
  const { clock, roll, fault, game } = world;
  const forAWhile = (start, end) =>
    Promise.resolve(start())
      .then(() => clock.sleep(roll.below(4_000)))
      .then(end);
  while (!isOver()) {
    await clock.sleep(roll.below(900));
    if (fault('hand play')) game.playByHand();
    if (fault('restart')) game.restart();
    if (fault('dropped link')) game.dropLink();
    if (fault('silence'))
      await forAWhile(
        () => (game.silent = true),
        () => (game.silent = false),
      );
    if (fault('full disk'))
      await forAWhile(
        () => (world.diskIsFull = true),
        () => (world.diskIsFull = false),
      );
    if (fault('takeover'))
      await forAWhile(
        () => takeOver(world),
        () => resume(world),
      );
  }
}

async function playSchedule(world) {
  const { roll, clock, referee } = world;
  let over = false;
  const around = surroundings(world, () => over);
  const agents = ['ann', 'bob', 'cy'].slice(0, 1 + roll.below(3)).map((id) => new Agent(world, id));
  await Promise.all(agents.map((agent) => agent.live(4 + roll.below(8))));
  over = true;
  await around;

  world.faults.clear();
  await resume(world);
  await clock.sleep(120_000);
  const newcomer = new Agent(world, 'newcomer');
  await newcomer.observe();
  await newcomer.resolve();
  const { outcome, code } = await newcomer.play();
  referee.require(outcome === 'done', `play could not resume: ${outcome} ${code}`);
  referee.closeTheBooks();
}

/** Runs the schedules of `count` seeds. Stops at the first that breaks a promise, and returns it as `failure`. */
export async function simulate(firstSeed, count) {
  const tally = { schedules: 0, struck: {}, outcomes: {} };
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const database = new Ledger(undefined, undefined, async () => {});
    const world = createWorld(seed, database, tally.struck);
    world.referee.require(await world.clock.run(playSchedule(world), TIME_LIMIT_MS), 'the schedule never ended');
    const entries = world.ledger.newest(1_000);
    for (const { verdict } of entries) tally.outcomes[verdict?.outcome] = (tally.outcomes[verdict?.outcome] ?? 0) + 1;
    await database.close();
    tally.schedules++;
    const { violations } = world.referee;
    if (violations.length > 0) return { ...tally, failure: { seed, kind: world.kind, violations, entries } };
  }
  return tally;
}
