import { memoryDisk } from '../../host/storage/ledger-file.ts';
import { Ledger } from '../../host/storage/ledger.ts';
import { Agent } from './agent.ts';
import { checkHistories } from './histories.ts';
import { ModelDisk } from './model-disk.ts';
import { ModelGame } from './model-game.ts';
import { ModelHost } from './model-host.ts';
import { Referee } from './referee.ts';
import { useClock } from './virtual-globals.ts';
import { dice, VirtualClock } from './virtual-time.ts';

/** How often each fault strikes at an opportunity, in a schedule that has it. */
export const FAULT_RATES = {
  kill: 0.008,
  'power loss': 0.01,
  'slow sync': 0.3,
  'failed sync': 0.08,
  'failed write': 0.1,
  'lost request': 0.04,
  'late request': 0.04,
  'lost reply': 0.05,
  'late reply': 0.08,
  'late receipt': 0.3,
  'doubled reply': 0.2,
  'malformed reply': 0.05,
  refusal: 0.2,
  'ignored action': 0.35,
  'slow action': 0.2,
  'slow codec': 0.15,
  'slow hook': 0.1,
  'slow conclusion': 0.6,
  'failed hook': 0.03,
  reload: 0.03,
  'runner crash': 0.02,
  'slow runner': 0.2,
  'new world': 0.3,
  'new world after a read': 0.12,
  'new world with a read': 0.1,
  'link lost after a reply': 0.08,
  cancellation: 0.2,
  'late cancellation': 0.15,
  'hand play': 0.5,
  restart: 0.25,
  'dropped link': 0.2,
  silence: 0.1,
  takeover: 0.3,
  'full disk': 0.1,
};
/** These lose nothing and take less time than an action has, so they leave no outcome in doubt. */
const MILD_FAULTS = [
  'slow sync',
  'doubled reply',
  'refusal',
  'slow conclusion',
  'reload',
  'slow runner',
  'cancellation',
  'late cancellation',
  'hand play',
  'takeover',
];
const TIME_LIMIT_MS = 3_600_000;

/** One schedule in this many runs the real pack instance, which takes longer. */
const REAL_EVERY = 4;

function createWorld(seed, database, struck, chosenFaults) {
  const roll = dice(seed);
  const [menu, share] = roll.chance(0.15) ? [MILD_FAULTS, 0.6] : [Object.keys(FAULT_RATES), 0.3];
  const faults = new Set(chosenFaults ?? menu.filter(() => roll.chance(share)));
  const isReal = seed % REAL_EVERY === 0;
  const kind = roll.pick(['receipt', 'receipt', 'polled', 'polled', 'saved']);
  const seats = !isReal && kind !== 'saved' && roll.chance(0.4) ? ['north', 'south'] : ['north'];
  const outside = new Ledger({ database });
  const world = {
    roll,
    faults,
    isReal,
    kind,
    seats,
    clock: new VirtualClock(),
    leaseMs: roll.pick([100, 2_000, 20_000]),
    gatherMs: roll.pick([0, 0, 5]),
    namesMatches: roll.chance(0.5),
    hasLease: roll.chance(0.5),
    pushes: isReal && roll.chance(0.5),
    isHarmed: false,
    concludes: roll.chance(0.5),
    /** For reading what is stored, past the host. */
    ledgers: Object.fromEntries(seats.map((seat) => [seat, outside.seat(seat)])),
    fault(name) {
      if (!faults.has(name) || !roll.chance(FAULT_RATES[name])) return false;
      world.isHarmed ||= !MILD_FAULTS.includes(name);
      struck[name] = (struck[name] ?? 0) + 1;
      return true;
    },
    crashed(losesPower) {
      if (losesPower) world.disk.losePower();
      world.referee.hostDied();
      world.ready = world.clock.sleep(roll.below(300)).then(() => (world.host = new ModelHost(world)));
    },
    async reachHost() {
      while (world.host.dead) await world.ready;
      return world.host;
    },
  };
  useClock(world.clock);
  world.disk = new ModelDisk(world, database);
  world.referee = new Referee(world);
  world.game = new ModelGame(world, kind === 'polled');
  world.host = new ModelHost(world);
  return world;
}

async function takeOver(world, seat) {
  const host = await world.reachHost();
  if (host.dead) return;
  const expected = world.referee.seats[seat];
  Object.assign(expected, { takenOver: true, takeoverIsStored: false, writer: undefined });
  try {
    host.seats[seat].takeOver('a person');
    await Promise.race([host.ledger.synced(), host.died]);
    expected.takeoverIsStored = !host.dead;
  } catch {
    // The person is told that it will not outlast a restart.
  }
}

async function resume(world, seat) {
  const host = await world.reachHost();
  world.referee.seats[seat].takenOver = false;
  try {
    host.seats[seat].lease.resume();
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
    if (fault('new world')) game.reset();
    if (fault('restart')) game.restart();
    if (fault('dropped link')) game.dropLink();
    if (fault('silence'))
      await forAWhile(
        () => (game.silent = true),
        () => (game.silent = false),
      );
    if (fault('full disk'))
      await forAWhile(
        () => (world.disk.isFull = true),
        () => (world.disk.isFull = false),
      );
    const seat = roll.pick(world.seats);
    if (fault('takeover'))
      await forAWhile(
        () => takeOver(world, seat),
        () => resume(world, seat),
      );
  }
}

async function playSchedule(world) {
  const { roll, clock, referee, seats } = world;
  let over = false;
  const around = surroundings(world, () => over);
  const names = ['ann', 'bob', 'cy'].slice(0, seats.length + roll.below(4 - seats.length));
  const agents = names.map((name, index) => new Agent(world, seats[index % seats.length], name));
  await Promise.all(agents.map((agent) => agent.live(4 + roll.below(8))));
  over = true;
  await around;

  world.faults.clear();
  for (const seat of seats) await resume(world, seat);
  await clock.sleep(120_000);
  for (const seat of seats) {
    const newcomer = new Agent(world, seat, 'newcomer');
    await newcomer.observe();
    await newcomer.resolve();
    const { outcome, code } = await newcomer.play();
    referee.require(outcome === 'done', `play could not resume: ${outcome} ${code}`);
  }
}

/**
 * Runs the schedules of `count` seeds. Stops at the first that breaks a promise, and returns it as `failure`.
 * With `only`, it leaves out those that do not have the `real` instance, or two seats at a `table`. With `seeks`, it
 * goes on past those whose violations do not match. `faults` takes the place of each schedule's own mix.
 */
export async function simulate(firstSeed, count, { only, faults, seeks = /./ } = {}) {
  const tally = { schedules: 0, real: 0, table: 0, struck: {}, outcomes: {} };
  const { database } = memoryDisk();
  try {
    for (let seed = firstSeed; seed < firstSeed + count; seed++) {
      const world = createWorld(seed, database, tally.struck, faults);
      const traits = { real: world.isReal, table: world.seats.length > 1 };
      const failure = (!only || traits[only]) && (await judgeSchedule(world, traits, tally));
      if (failure && seeks.test(failure.violations.join('\n')))
        return { ...tally, failure: { seed, kind: world.kind, ...traits, ...failure } };
      world.host.end();
      world.disk.wipe();
    }
    return tally;
  } finally {
    database.close();
  }
}

async function judgeSchedule(world, { real, table }, tally) {
  const { referee } = world;
  referee.require(await world.clock.run(playSchedule(world), TIME_LIMIT_MS), 'the schedule never ended');
  const entries = world.seats.flatMap((seat) => world.ledgers[seat].newest(1_000));
  referee.closeTheBooks(entries);
  checkHistories(world);
  for (const { verdict } of entries) tally.outcomes[verdict?.outcome] = (tally.outcomes[verdict?.outcome] ?? 0) + 1;
  tally.schedules++;
  tally.real += real;
  tally.table += table;
  return referee.violations.length > 0 && { violations: referee.violations, entries };
}
