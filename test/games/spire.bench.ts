import { writeFiles } from '../../tools/dev/bench/lab.ts';
import { interleaved } from '../../tools/dev/bench/measure.ts';
import { startSpire } from './spire.ts';
import { spireTokens } from './spire/recordings.ts';

const DEFEND = { action: 'play_card', args: { card: 'DEFEND_IRONCLAD' } };

export async function bench(lab) {
  const runs = await spireTokens();
  const total = (field) => runs.reduce((sum, run) => sum + run[field], 0);
  const [costliest] = runs
    .filter(({ states }) => states > 10)
    .toSorted((a, b) => b.deltas / b.json - a.deltas / a.json);

  const spire = await startSpire({ patched: true, beatMs: 70 });
  lab.defer(spire.close);
  const home = lab.home();
  writeFiles(home.dir, { 'config.json': JSON.stringify({ games: { spire: { url: spire.settings.url } } }) });
  const agent = await home.mcp('spire', '--json');
  const newFight = () => {
    spire.stage('Monster', { fight: { draw: Array(12).fill(DEFEND.args.card) } });
    return agent.text('observe');
  };

  await newFight();
  let calls = 0;
  for (let steps = [DEFEND, DEFEND, DEFEND, { action: 'end_turn' }]; steps.length > 0; calls++) {
    const { content } = await agent.request('tools/call', { name: 'act', arguments: { steps } });
    const done = JSON.parse(content[0].text).steps.filter(({ outcome }) => outcome === 'done').length;
    if (done === 0) throw new Error(content[0].text);
    steps = steps.slice(done);
  }

  const [delay] = await interleaved(20, async () => {
    await newFight();
    await agent.text('act', DEFEND);
    return Date.now() - spire.world.dueToRestAt;
  });
  return [
    {
      measure: `Tokens in replies over ${runs.length} recorded \`spire\` runs, against the mod's minified JSON`,
      value: total('deltas'),
      baseline: total('json'),
      unit: '',
      target: 1 / 10,
    },
    {
      measure: 'The same for the most expensive run of more than ten states',
      value: costliest.deltas,
      baseline: costliest.json,
      unit: '',
      target: 1 / 10,
    },
    {
      measure: 'Calls for a `spire` turn of three cards and its end, on the stand-in',
      value: calls,
      unit: '',
      target: 1,
    },
    { measure: 'From the patched `spire` stand-in being ready to the reply', value: delay, unit: 'ms', target: 100 },
  ];
}
