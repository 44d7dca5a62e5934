import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { momentOf } from '../../../core/play/match/history.ts';
import { noTotals, withStep } from '../../../core/play/match/records.ts';
import { seatName } from '../../../core/protocol/seat-name.ts';
import { approve } from '../../../host/packs/pins.ts';
import { Ledger } from '../../../host/storage/ledger.ts';
import { Channel } from '../../client/channel.ts';
import { locked, writeFiles, type Home, type Lab } from './lab.ts';
import { figure, median, timed, typical, type Table } from './measure.ts';
import { counterPack, lightPack, type LightOptions } from './packs.ts';
import { cpuMs, family, folderMegabytes, handles, megabytes } from './processes.ts';
import { ADD, msPerAction, spawnToList, startCounterGame } from './targets.ts';

/** A table with a line for each size. */
async function bySize(
  title: string,
  head: string[],
  sizes: number[],
  measure: (size: number) => Promise<number[]>,
): Promise<Table> {
  const lines: string[][] = [];
  for (const size of sizes) lines.push([size, ...(await measure(size))].map(figure));
  return { title, head, lines };
}

async function playing(home: Home, options?: LightOptions) {
  const agent = await home.install('light', lightPack('light', options)).mcp('light');
  await agent.text('observe');
  return agent;
}

function packs(lab: Lab): Promise<Table> {
  const head = ['Packs', 'Spawn to `tools/list` for one game, no host', 'First shell `observe`, no host', '`games`'];
  return bySize('Packs installed (ms)', head, [1, 10, 100], async (count) => {
    const home = lab.home();
    for (let index = 0; index < count; index++) home.install(`light${index}`, lightPack(`light${index}`));
    const afterStop = async (work: () => Promise<number>) => {
      const times: number[] = [];
      for (let round = 0; round < 5; round++) times.push(await work().finally(() => home.stop()));
      return median(times);
    };
    const list = await afterStop(() => spawnToList(() => home.mcp('light0')));
    const observe = await afterStop(() => timed(() => home.run('observe', 'light0')));
    const agent = await home.mcp();
    return [list, observe, await typical(10, () => agent.text('games'))];
  });
}

function seats(lab: Lab): Promise<Table> {
  const head = [
    'Seats',
    'Actions a second, all seats together',
    'One `act` (ms)',
    'One `act` beside a game that is busy for seconds (ms)',
  ];
  return bySize('Seats of a light pack', head, [1, 10, 50], async (count) => {
    const home = lab
      .home()
      .install('light', lightPack('light'))
      .install('slow', counterPack('slow', await startCounterGame(lab), { busyMs: 2_000 }));
    const agent = await home.mcp();
    await agent.text('observe', { game: 'slow' });
    const perSecond = 1_000 / (await msPerAction(agent, count, 6_000));
    const one = () => typical(200, () => agent.text('act', { game: 'light', ...ADD }));
    const alone = await one();
    const [beside] = await Promise.all([one(), agent.text('act', { game: 'slow', ...ADD })]);
    await home.stop();
    return [perSecond, alone, beside];
  });
}

function states(lab: Lab): Promise<Table> {
  return bySize(
    'Size of the state and its view (ms)',
    ['KB', '`observe`', '`act`', '`gamehost export` of 200 steps as `.html`'],
    [10, 100, 1_000],
    async (kilobytes) => {
      const [options, played] = [{ rows: kilobytes * 10 }, lab.home()];
      await (await playing(played, options)).text('act', { steps: Array.from({ length: 200 }, () => ADD) });
      const agent = await playing(lab.home(), options);
      return [
        await typical(30, () => agent.text('observe')),
        await typical(30, () => agent.text('act', ADD)),
        await typical(3, () => played.run('export', 'light', join(lab.folder(), 'match.html'))),
      ];
    },
  );
}

function packSize(lab: Lab): Promise<Table> {
  const head = [
    'Actions, and as many pages and KB of code',
    '`tools/list`',
    '`act`',
    '`guide` search',
    '`check`',
    '`pack`',
  ];
  return bySize('Size of a pack (ms)', head, [10, 100, 1_000], async (size) => {
    const options = { actions: size, pages: size, codeKb: size };
    const home = lab.home();
    const agent = await playing(home, options);
    const dir = writeFiles(lab.folder(), lightPack('draft', options));
    return [
      await typical(10, () => agent.request('tools/list')),
      await typical(100, () => agent.text('act', ADD)),
      await typical(10, () => agent.text('guide', { query: 'piece7x3 moves' })),
      await typical(3, () => home.run('check', dir)),
      await typical(3, () => home.run('pack', dir)),
    ];
  });
}

async function fillLedger(home: Home, rows: number): Promise<void> {
  const ledger = Ledger.open(home.dir);
  // A seat keeps 100,000 entries, so a million means ten seats.
  const perSeat = Math.min(rows, 100_000);
  const verdict = { outcome: 'done' } as const;
  ledger.database.atomically(() => {
    for (let seat = 1; seat <= rows / perSeat; seat++) {
      const part = { match: ledger.matches.nextNumber(), seat: seatName('light', seat) };
      const store = ledger.seat(part.seat);
      let totals = noTotals();
      ledger.matches.putMatch({ number: part.match, beganAt: 0 });
      ledger.matches.putPart(part);
      for (let number = 1; number <= perSeat; number++) {
        const timing = { at: 0, thinkMs: 900, gameMs: 1 };
        const entry = { ...ADD, ...timing, id: `old-${number}`, step: 0, client: 'bench', epoch: 1, verdict };
        const moment = momentOf({ ...entry, number: store.append(entry) });
        ledger.matches.addMoment(part, moment, (totals = withStep(totals, moment.step)));
      }
      ledger.matches.write();
    }
  });
  await ledger.close();
}

function ledger(lab: Lab): Promise<Table> {
  const head = ['Rows', 'First shell `observe`, no host', '`act` with an `id`', '`review`', '`review` of one `id`'];
  return bySize('Size of the ledger (ms)', head, [1_000, 100_000, 1_000_000], async (rows) => {
    const home = lab.home().install('light', lightPack('light'));
    await home.useOnce();
    await fillLedger(home, rows);
    const first = await timed(() => home.run('observe', 'light'));
    const agent = await playing(home);
    let ids = 0;
    return [
      first,
      await typical(200, () => agent.text('act', { ...ADD, id: `new-${++ids}` })),
      await typical(10, () => agent.text('review')),
      await typical(50, () => agent.text('review', { id: 'old-900' })),
    ];
  });
}

async function endurance(lab: Lab): Promise<Table> {
  const home = lab.home();
  const agent = await playing(home);
  const owner = new Channel(home.dir, { door: 'shell' });
  lab.defer(() => owner.close());
  const lines: string[][] = [];
  const note = async (after: string) => {
    await sleep(4_000);
    const pids = family(home.hostPid);
    const sizes = [
      megabytes(pids),
      pids.length,
      handles(pids),
      folderMegabytes(join(home.dir, 'store')),
      folderMegabytes(home.dir),
    ];
    lines.push([after, ...sizes.map(figure)]);
  };
  for (let actions = 1; actions <= 200_000; actions++) {
    await agent.text('act', ADD);
    if (actions === 10_000 || actions % 100_000 === 0) await note(`${figure(actions)} actions`);
  }
  for (let reloads = 1; reloads <= 1_000; reloads++) {
    const { files, hash } = locked(lightPack('light', { mark: `version${reloads}` }));
    approve(home.dir, 'light', hash);
    writeFiles(join(home.dir, 'games', 'light'), files);
    await owner.call('reload', { game: 'light' });
    if (!(await agent.text('observe')).includes(`version${reloads}\n`)) throw new Error('The reload did not take.');
    if (reloads === 100 || reloads === 1_000) await note(`${figure(reloads)} reloads more`);
  }
  // The collector tidies up for a while after work.
  await sleep(20_000);
  const pids = family(home.hostPid);
  const before = cpuMs(pids);
  await sleep(10_000);
  lines.push([`Then idle: ${figure(cpuMs(pids) - before)} ms of CPU in 10 s`, '', '', '', '', '']);
  return {
    title: 'A long life',
    head: ['After', 'Memory of host and children (MB)', 'Processes', 'Handles', 'Store (MB)', 'Whole home (MB)'],
    lines,
  };
}

export const SCALING = { packs, seats, states, packSize, ledger, endurance };
