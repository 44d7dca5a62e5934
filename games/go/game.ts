import { GameError, randomSeed } from 'gamehost/pack';
import { ask, askPoints } from './engine.ts';
import type { Call } from './plugin.js';
import { colorOf, moverOf, other, PASS, toMove, type Ctx, type Game, type Position, type Result } from './types.ts';

type Options = NonNullable<Extract<Call, { action: 'start' }>['args']>;

/** A move and the scoring after it must both fit in the time that a hook has. */
const THINK_MS = 55_000;

/** The limits of GTP's fixed placement. */
function mostHandicap(size: number): number {
  if (size < 7) return 0;
  return size === 7 || size % 2 === 0 ? 4 : 9;
}

export function newGame(seat: string, options: Options = {}): Game {
  const { size = 9, color = 'black', level = 5, handicap = 0, seed = randomSeed(1e9) } = options;
  const most = mostHandicap(size);
  if (handicap > most)
    throw new GameError('BAD_ARGUMENTS', `A board of size ${size} takes at most ${most} handicap stones.`);
  const { opponent, clock: seconds, komi = handicap > 0 ? 0.5 : 6.5 } = options;
  if (seconds !== undefined && opponent !== 'seat')
    throw new GameError('BAD_ARGUMENTS', 'A clock needs opponent=seat.');
  const duel = opponent === 'seat' ? { seats: [seat], seconds } : undefined;
  return { size, color, level, handicap, seed, komi, duel, moves: [] };
}

/** Brings the engine to the game's position, whatever it held before. */
export async function setUp(ctx: Ctx, game: Game): Promise<void> {
  const commands = [`boardsize ${game.size}`, 'clear_board', `komi ${game.komi}`, `level ${game.level}`];
  if (game.handicap > 0) commands.push(`fixed_handicap ${game.handicap}`);
  commands.push(...game.moves.map((move, index) => `play ${moverOf(game, index)} ${move}`));
  for (const command of commands) await ask(ctx, command);
}

export async function playMove(ctx: Ctx, game: Game, move: string): Promise<void> {
  await ask(ctx, `play ${toMove(game)} ${move}`);
  await record(ctx, game, move);
}

/** Lets the engine move, if it is its turn. */
export async function answer(ctx: Ctx, game: Game): Promise<void> {
  const engine = other(game.color);
  if (game.result || game.duel || toMove(game) !== engine) return;
  // Seeded for each move, so that a new engine goes on as the last would have.
  await ask(ctx, `set_random_seed ${game.seed + game.moves.length}`);
  const move = (await ask(ctx, `genmove ${engine}`, THINK_MS)).toUpperCase();
  if (move === 'RESIGN') game.result = { winner: game.color, dead: [] };
  else await record(ctx, game, move);
}

async function record(ctx: Ctx, game: Game, move: string): Promise<void> {
  const ends = move === PASS && game.moves.at(-1) === PASS;
  game.moves.push(move);
  if (ends) game.result = await score(ctx);
}

/** The engine says `B+3.5`, `W+12.0`, or `0` for a draw. */
async function score(ctx: Ctx): Promise<Result> {
  const [side, points = 0] = (await ask(ctx, 'final_score', THINK_MS)).split('+');
  const dead = await askPoints(ctx, 'final_status_list dead', THINK_MS);
  return { winner: side === 'B' ? 'black' : side === 'W' ? 'white' : 'nobody', points: Number(points), dead };
}

export async function readPosition(ctx: Ctx, game: Game): Promise<Position> {
  const you = colorOf(game, ctx.seat);
  const [black, white, byBlack, byWhite, playable] = await Promise.all([
    askPoints(ctx, 'list_stones black'),
    askPoints(ctx, 'list_stones white'),
    ask(ctx, 'captures black'),
    ask(ctx, 'captures white'),
    game.result || toMove(game) !== you ? [] : askPoints(ctx, `all_legal ${you}`),
  ]);
  const captures = { black: Number(byBlack), white: Number(byWhite) };
  return { game, you, stones: { black, white }, captures, playable };
}
