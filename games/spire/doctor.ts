import type { Check } from 'gamehost/pack';
import { greet, readGame } from './mod/api.ts';
import type { Ctx } from './types.ts';

const reason = (error: unknown) =>
  (error instanceof Error ? error.message : String(error)).replace(/ Ask the person.*/, '');

async function buildCheck(ctx: Ctx): Promise<Check> {
  const name = 'mod build';
  try {
    const { patched } = await greet(ctx.link());
    if (patched) return { name, status: 'ok', detail: 'Patched (sts2-bridge): it says when a fight is ready.' };
    const detail = 'Stock: it plays, but rest is judged by a pause, and any web page can send it actions.';
    return {
      name,
      status: 'note',
      detail,
      fix: 'For faster and surer fights, install the patched build (sts2-bridge).',
    };
  } catch (error) {
    const fix = 'Start the game and accept its mod dialog. If the mod has another port, set SPIRE_API_URL.';
    return { name, status: 'problem', detail: reason(error), fix };
  }
}

/** The greeting works even when the game is frozen or the mod is out of date, so only a real read tells. */
async function readCheck(ctx: Ctx): Promise<Check> {
  const name = 'state';
  try {
    const game = await readGame(ctx.link());
    if (game.odd) {
      const detail = `The ${game.state_type} screen can be played, but has odd fields: ${game.odd.map(({ path }) => path).join(', ')}.`;
      return { name, status: 'problem', detail, fix: 'Check that the mod was built for this version of the game.' };
    }
    const unproven = game.battle ? '' : ' A mod that is out of date may fail only in fights, so check again in one.';
    return {
      name,
      status: 'ok',
      detail: `The ${game.state_type} screen has every field that the pack needs.${unproven}`,
    };
  } catch (error) {
    const fix = 'Check that the game is not frozen or in co-op, and that the mod was built for its version.';
    return { name, status: 'problem', detail: reason(error), fix };
  }
}

export async function doctor(ctx: Ctx): Promise<Check[]> {
  const build = await buildCheck(ctx);
  const modAnswers = build.status !== 'problem';
  return [...(await ctx.modChecks(modAnswers)), build, ...(modAnswers ? [await readCheck(ctx)] : [])];
}
