import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TeamGenerators } from '@pkmn/randoms';
import { Battle, Teams } from '@pkmn/sim';
import { choicesOf } from '../../games/showdown/choices.ts';
import { CLI_FILE } from '../../host/paths.ts';
import { timed } from '../../tools/dev/bench/measure.ts';
import { family, megabytes } from '../../tools/dev/bench/processes.ts';

/** `BATTLES=4 npm run bench showdown-eval` only shows that it runs. */
const BATTLES = Number(process.env.BATTLES ?? 400);
const AT_ONCE = Math.min(50, BATTLES);
const FORMAT = 'gen9randombattle';

/** Random against random in this process, with the teams' generation. Gives the number of choices. */
function bareBattles(count) {
  let choices = 0;
  for (let number = 1; number <= count; number++) {
    const battle = new Battle({ formatid: FORMAT as never, seed: `1,2,3,${number}` });
    for (const [index, side] of (['p1', 'p2'] as const).entries()) {
      const team = TeamGenerators.getTeamGenerator(FORMAT, `4,5,${index},${number}`).getTeam();
      battle.setPlayer(side, { name: side, team: Teams.pack(team) });
    }
    while (!battle.ended) {
      const side: any = battle.sides.find((each) => !each.activeRequest?.wait && !each.isChoiceDone());
      const offered = choicesOf(side.activeRequest);
      if (battle.choose(side.id, offered[Math.floor(Math.random() * offered.length)]?.command ?? 'default')) choices++;
    }
  }
  return choices;
}

/** The whole command, with its start-up and its report. */
async function evaluation(lab, ...args) {
  const out = lab.folder();
  const words = [CLI_FILE, 'eval', 'showdown', '--out', out, ...args];
  const child: any = spawn(process.execPath, words, { env: lab.home().env, stdio: 'ignore' });
  let peakMb = 0;
  const watch = setInterval(() => {
    try {
      peakMb = Math.max(peakMb, megabytes(family(child.pid)));
    } catch {
      // A process has ended while it was looked at.
    }
  }, 500);
  const ms = await timed(() => once(child, 'exit'));
  clearInterval(watch);
  if (child.exitCode !== 0) throw new Error(`gamehost eval ended with ${child.exitCode}`);
  const lines = readFileSync(join(out, 'results.jsonl'), 'utf8').trim().split('\n');
  return { ms, peakMb, decisions: lines.reduce((sum, line) => sum + JSON.parse(line).decisions, 0) };
}

export async function bench(lab) {
  bareBattles(Math.min(10, BATTLES));
  let choices = 0;
  const baseline = (await timed(async () => (choices = bareBattles(BATTLES)))) / choices;
  const alone = (player, matches, jobs, ...more) =>
    evaluation(lab, `--player=${player}`, '--start=opponent=random', `--matches=${matches}`, `--jobs=${jobs}`, ...more);
  const solo = await alone('random', BATTLES, 2);
  const unrecorded = await alone('random', BATTLES, 2, '--no-replays');
  const pair = ['--player=random', '--player=random', '--versus'];
  const versus = await evaluation(lab, ...pair, `--matches=${Math.ceil(BATTLES / 2)}`, '--jobs=2');
  const bot = join(lab.folder(), 'bot.ts');
  writeFileSync(bot, 'export default ({ legal }: any) => legal[Math.floor(Math.random() * (legal.length - 1))];');
  const crowd = await alone('random', 2 * AT_ONCE, AT_ONCE);
  const threads = await alone(bot, 2 * AT_ONCE, AT_ONCE);
  const speed = { baseline, unit: 'ms', target: 1 / 1.2 };
  const memory = { unit: 'MB', target: 1000 };
  return [
    {
      measure: 'A `showdown` decision in `eval --jobs 2`, against the bare simulator in one process',
      // The built-in opponent is taken to make as many decisions as the player.
      value: solo.ms / (2 * solo.decisions),
      ...speed,
    },
    { measure: 'The same with `--no-replays`', value: unrecorded.ms / (2 * unrecorded.decisions), ...speed },
    { measure: 'The same with `--versus`, where both sides are seats', value: versus.ms / versus.decisions, ...speed },
    { measure: `Memory of \`eval\` with ${AT_ONCE} battles of \`random\` at once`, value: crowd.peakMb, ...memory },
    { measure: 'The same with a TypeScript module as the player', value: threads.peakMb, ...memory },
  ];
}
