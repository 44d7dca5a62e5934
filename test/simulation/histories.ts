import { viewAfter } from '../../core/observation/view-changes.ts';

/** Checks what a finished schedule has stored of its matches against the ledger, and against what each seat was given. */
export function checkHistories(world) {
  const { referee, disk, namesMatches } = world;
  const matches = disk.database.json('SELECT record FROM matches ORDER BY number');
  for (const [index, match] of matches.entries()) {
    const next = matches[index + 1];
    if (!next) break;
    referee.require(match.endedAt <= next.beganAt, `history: match ${match.number} lasts into the next`);
    referee.require(!(Number(next.key) < Number(match.key)), `history: match ${next.number} goes back to an old world`);
  }
  for (const seat of world.seats) {
    const stored = matches.flatMap((match) => checkPart(world, seat, match, namesMatches));
    const entries = world.ledgers[seat].newest(1_000);
    const [inHistory, inLedger] = [stored, entries].map((list) => list.map(({ args }) => args.token).join());
    referee.require(inHistory === inLedger, `history: ${seat} has the actions ${inHistory}, its ledger ${inLedger}`);
    if (inHistory !== inLedger) continue;
    // A step that was unknown stays so in the history; a late receipt changes its entry alone.
    for (const [index, { outcome, args }] of stored.entries())
      referee.require(
        outcome === 'unknown' || outcome === entries[index].verdict?.outcome || disk.hasFailed,
        `history: ${args.token} is ${outcome}, and otherwise in the ledger`,
      );
  }
}

/** Gives the steps of a seat's part that have a ledger entry. */
function checkPart({ referee, disk }, seat, { number, key }, namesMatches) {
  const query = 'SELECT totals, moment FROM history WHERE match = ? AND seat = ? ORDER BY rowid';
  const rows = disk.database.all(query, number, seat);
  const steps = [];
  let changesSoFar = [];
  for (const { step, changes, whole, events = [] } of rows.map(({ moment }) => JSON.parse(moment))) {
    if (step?.number !== undefined) steps.push(step);
    const isOwn = !step || referee.orders.get(step.args.token).seat === seat;
    referee.require(isOwn && events.every(isFor(seat)), `history: ${seat} holds what another seat did or heard`);
    if (!changes) continue;
    changesSoFar = whole ? [changes] : [...changesSoFar, changes];
    const place = viewAfter(changesSoFar).sections.model?.rows[0].data;
    referee.require(referee.given.has(place) && place.startsWith(`${seat} `), `history: ${seat} never saw ${place}`);
    referee.require(
      !namesMatches || place?.startsWith(`${seat} ${key}:`),
      `history: match ${number} of world ${key} holds ${place}`,
    );
  }
  const { firstEntry, lastEntry } = JSON.parse(rows.at(-1)?.totals ?? '{}');
  referee.require(
    firstEntry === steps[0]?.number && (steps.length === 0 || lastEntry === steps.at(-1).number),
    `history: the bounds of ${seat} in match ${number} are not those of its steps`,
  );
  return steps;
}

function isFor(seat) {
  return (event) => event.startsWith(`${seat} `) || event.startsWith(`A late receipt settled play token=${seat}`);
}
