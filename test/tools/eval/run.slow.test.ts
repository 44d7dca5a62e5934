import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../support/home.ts';
import { BEST, byPlayer, openLab, players, withoutTimes } from './support.ts';

const node = (script) => `${script}=command:"${process.execPath}" ${script}.mjs`;

test('players get the same seeds and the same results with any --jobs, and the home is only read', async () => {
  const lab = await openLab({
    'best.ts': `const n: number = 3; export default () => ({ action: 'pick', args: { n } });`,
    'moody.mjs': `let turn = 0; export default async ({ legal }) => legal[Math.floor(Math.random() * 3 + turn++) % 3];`,
  });
  const before = readdirSync(lab.home.dir, { recursive: true });
  const args = ['picks', ...players('best.ts', 'random', 'moody.mjs'), '--matches', '2', '--seed', '10'];
  const { code, output } = await lab.run([...args, '--out', 'out', '--set', 'password=hunter2hunter2']);
  expect(code, output).toBe(0);
  expect(output).toMatch(/^best +2 +2 +0 +0 +100% \(34% to 100%\) +19\.5 /m);
  expect(lab.lines().filter(({ player }) => player === 'best')).toMatchObject([
    { seed: 10, result: 'won', score: 19, decisions: 3, ending: 'finished' },
    { seed: 11, result: 'won', score: 20, decisions: 3, ending: 'finished' },
  ]);
  expect(lab.text('out/report.html')).toContain('<circle');
  const replays = [...lab.text('out/report.html').matchAll(/href="(.*?)"/g)].map(([, file]) => lab.text(`out/${file}`));
  expect(replays.map((text) => /"players":\["(\w+)"\],"seed":(\d+)/.exec(text).slice(1))).toEqual(
    lab.lines().map(({ player, seed }) => [player, String(seed)]),
  );
  expect(lab.text('out/results.jsonl')).not.toContain('replay');
  expect(lab.text('out/run.json') + lab.text('out/report.html')).not.toContain('hunter2');
  await lab.run([...args, '--out', 'again', '--jobs', '3', '--no-replays']);
  expect(lab.text('again/report.html')).not.toContain('replays/');
  expect(withoutTimes(lab.lines('again'))).toEqual(withoutTimes(lab.lines()));
  expect(readdirSync(lab.home.dir, { recursive: true })).toEqual(before);
});

test('each way in which a player goes wrong is recorded as that, and apart from a fault of the pack', async () => {
  const lab = await openLab({
    'throws.js': `export default () => { throw new Error('boom ' + process.env.MY_API_KEY); };`,
    'exits.js': `export default () => process.exit(3);`,
    'mute.js': `export default () => console.error('thinking aloud');`,
    'restarts.js': `export default () => ({ action: 'start', args: { seed: 99 } });`,
    'lines.mjs': `import { createInterface } from 'node:readline';
      console.log('hello'); for await (const line of createInterface(process.stdin)) console.log(JSON.stringify(JSON.parse(line).legal.at(-1)));`,
    'boasts.mjs': `console.log(JSON.stringify({ result: 'won', score: 100 }));`,
    'shell.mjs': `import { spawnSync } from 'node:child_process';
      import { writeFileSync } from 'node:fs';
      const run = (...words) => spawnSync(process.execPath, [process.env.GAMEHOST_CLI, ...words, '--json']).stdout;
      const tries = [['review', 'picks'], ['control', 'picks', 'reset'], ['takeover', 'picks'], ['observe', 'picks:2']];
      writeFileSync('tries.json', '[' + tries.map((words) => run(...words)) + ']');
      for (const _ of [1, 2, 3]) run('act', 'picks', 'pick', 'n=3');`,
    'spins.js': `export default () => { for (;;); };`,
    'best.js': BEST,
  });
  const specs = ['throws.js', 'exits.js', 'mute.js', 'restarts.js', node('lines'), node('boasts'), node('shell')];
  const env = { MY_API_KEY: 'sk-very-secret' };
  const { code, output } = await lab.run(['picks', ...players(...specs), '--matches=1', '--jobs=2', '--out=out'], {
    env,
  });
  expect(code, output).toBe(0);
  expect(byPlayer(lab.lines())).toMatchObject({
    throws: { result: 'ended', ending: 'crashed', why: 'boom [hidden]' },
    exits: { ending: 'crashed', why: 'It exited with code 3.' },
    mute: { ending: 'crashed', why: 'It answered nothing, not {action, args}.' },
    restarts: { ending: 'refused', refused: 100, decisions: 0, score: 1 },
    lines: { result: 'won', decisions: 3, ending: 'finished' },
    boasts: { result: 'ended', score: 1, ending: 'quit' },
    shell: { result: 'won', decisions: 3, refused: 3 },
  });
  expect(JSON.parse(lab.text('tries.json')).map(({ ok, game }) => ok && game)).toEqual([false, false, false, 'picks']);

  const once = async (out, ...more) => {
    const run = await lab.run(['picks', '--matches=1', '--out', out, ...more]);
    return { code: run.code, ...lab.lines(out)[0] };
  };
  const [stalled, late, limited, broken] = await Promise.all([
    once('a', '--player=spins.js', '--stall-seconds=0.3'),
    once('b', '--player=spins.js', '--max-seconds=0.3'),
    once('c', '--player=best.js', '--max-decisions=2'),
    once('d', '--player=best.js', '--start=breaks=true'),
  ]);
  expect(await once('d', '--player=best.js')).toMatchObject({ code: 0, result: 'won' });
  expect([stalled.ending, late.ending]).toEqual(['stalled', 'time']);
  expect(limited).toMatchObject({ code: 0, result: 'ended', ending: 'decisions', decisions: 2, score: 7 });
  expect(broken).toMatchObject({ code: 1, ending: 'failed', why: expect.stringContaining('the pack broke') });
});

test('a killed run goes on and counts each match once, and another run is refused its folder', async () => {
  const lab = await openLab({
    'logs.js': `import { appendFileSync, readFileSync } from 'node:fs';
      import { n } from './n.js';
      appendFileSync('begun', 'x');
      export default () => (readFileSync('begun').length === 3 ? new Promise(() => {}) : { action: 'pick', args: { n } });`,
    'n.js': 'export const n = 3;',
    'mine/notes.txt': 'mine',
  });
  const args = ['picks', '--player=logs.js', '--matches=5', '--out=out'];
  const first = lab.start(['eval', ...args]);
  await expect.poll(() => lab.text('begun')).toBe('xxx');
  expect((await lab.run(args)).output).toContain('Another gamehost eval is running');
  await first.kill();
  writeFiles(lab.cwd, { 'out/results.jsonl': `${lab.text('out/results.jsonl')}{"player":"lo` });
  const limited = await lab.run([...args, '--run-decisions=12']);
  expect([limited.code, lab.lines().length]).toEqual([1, 4]);
  expect(limited.output).toContain('it reached --run-decisions');
  expect((await lab.run(args)).code).toBe(0);
  expect(lab.lines().map(({ seed, result }) => [seed, result])).toEqual([1, 2, 3, 4, 5].map((seed) => [seed, 'won']));
  expect(lab.text('begun')).toHaveLength(6);

  const results = lab.text('out/results.jsonl');
  expect((await lab.run([...args, '--seed=2'])).output).toContain('differs in --seed');
  expect((await lab.run([...args, '--out=mine'])).output).toContain('is not empty');
  lab.home.configure({ games: { picks: { lease_seconds: 77 } } });
  expect((await lab.run(args)).output).toContain('other settings from config.json');
  writeFiles(lab.cwd, { 'n.js': 'export const n = 2;' });
  expect((await lab.run(args)).output).toContain('differs in players or their files');
  expect([lab.text('out/results.jsonl'), readdirSync(join(lab.cwd, 'mine'))]).toEqual([results, ['notes.txt']]);
});

test('with --versus each pair meets on both sides, and a crash forfeits', async () => {
  const lab = await openLab({ 'throws.js': `export default () => { throw new Error('boom'); };` });
  const args = ['showdown', ...players('a=random', 'b=random', 'throws.js'), '--matches=1', '--versus', '--out=out'];
  const { code, output } = await lab.run(args);
  expect(code, output).toBe(0);
  const lines = lab.lines();
  const of = (player, opponent) => lines.filter((line) => line.player === player && line.opponent === opponent);
  // The two are one policy, so only the side decides.
  expect(
    of('a', 'b')
      .map(({ result }) => result)
      .toSorted(),
  ).toEqual(['lost', 'won']);
  expect(of('a', 'b').map(({ side, ending }) => [side, ending])).toEqual([
    [1, 'finished'],
    [2, 'finished'],
  ]);
  expect(of('throws', 'a')).toMatchObject([1, 2].map(() => ({ result: 'lost', ending: 'crashed' })));
  expect(of('b', 'throws')).toMatchObject([1, 2].map(() => ({ result: 'won', ending: 'opponent' })));
  expect(lines).toHaveLength(12);
});

test('a mistake in the command is told before anything is written', async () => {
  const lab = await openLab({ 'broken.ts': 'export default (' });
  for (const [args, message] of [
    [['picks', '--player=randon'], 'Did you mean "random"?'],
    [['picks', '--player=absent.ts'], 'is not there'],
    [['picks', '--player=command:absent-program'], 'Install it, or name another player.'],
    [['picks', '--player=broken.ts'], 'cannot be loaded'],
    [['picks', '--player=random', '--start=colour=red'], 'colour'],
    [['picks', '--player=random', '--player=random', '--versus'], 'no matches between two seats'],
  ] as const) {
    const { code, output } = await lab.run([...args, '--matches=1']);
    expect([code > 0, output]).toEqual([true, expect.stringContaining(message)]);
  }
  expect(readdirSync(lab.cwd)).toEqual(['broken.ts']);
});
