import { digest, isObject, sameJson, type Observation } from 'gamehost/pack';
import type { HandBack } from '../guards.ts';
import { askDecider, demandDecider } from './decider.ts';
import { cardPlays, END_TURN, lineOf, pairsOf, winningLine, type Line } from './plays.ts';
import { atRest, ending, isFighting, offered, sectionsOf, type SpirePlayer } from './seen.ts';
import { lapseOf, readStrategy, savedStrategy, type Strategy } from './strategy.ts';

/** A strategy says that these have been weighed. */
const LESSER_RISKS = ['low_hp', 'potion_review'];

/** The lines to choose from, none longer than `room`, or why this is no ordinary turn. */
function menuFor(seen: Observation, strategy: Strategy | undefined, room: number): Line[] | HandBack {
  const { player, fight, run, note } = sectionsOf(seen);
  if (note?.stuck) return { reason: 'stuck', detail: note.stuck };
  if (run.screen === 'hand_select' || run.screen === 'card_select')
    return { reason: 'needs_decision', detail: 'a card must be picked' };
  if (!player || !fight) return { reason: 'left_combat' };
  const all = cardPlays(seen);
  const plays = all.filter(
    ({ label }) => !strategy?.order.length || strategy.order.some(({ match }) => label.includes(match)),
  );
  const win = winningLine(plays, seen);
  if (win && win.calls.length <= room) return [win];
  const singles = plays.map((play) => lineOf([play], seen));
  const pairs = room > 1 ? pairsOf(plays, seen) : [];
  const guard = fight.hand_back;
  if (guard?.reason === 'lethal_incoming' && strategy) {
    const rescues = [...singles, ...pairs].filter(({ survives }) => survives);
    return rescues.length > 0 ? rescues : guard;
  }
  if (guard && !(strategy && LESSER_RISKS.includes(guard.reason))) return guard;
  if (all.length > 0 && plays.length === 0)
    return { reason: 'strategy_no_match', detail: 'no playable card fits its order' };
  return [...singles, ...pairs, END_TURN];
}

/** One run of the flow's dealings with the decider. */
class Consultation {
  readonly #player: SpirePlayer;
  #tokens = 0;

  constructor(player: SpirePlayer) {
    this.#player = player;
  }

  async choose(
    menu: Line[],
    { view, definitions }: Observation,
    strategy: Strategy | undefined,
  ): Promise<Line | HandBack> {
    const { settings, memory } = this.#player;
    if (menu.length === 1 && menu[0]) return menu[0];
    if (this.#tokens >= settings.decider_tokens)
      return { reason: 'token_budget', detail: `${this.#tokens} input tokens spent` };
    const state = { ...view, definitions, strategy: strategy && { reason: strategy.reason, order: strategy.order } };
    const question = digest(JSON.stringify([state, settings.min_confidence]));
    if (memory.doubted === question)
      return { reason: 'repeated_state', detail: 'the decider was unsure of this very state' };
    const { choice, confidence, tokens } = await askDecider(
      this.#player,
      state,
      Object.fromEntries(menu.map(({ label }, id) => [id, label])),
    );
    this.#tokens += tokens;
    const play = menu[Number(choice)];
    if (play && confidence >= settings.min_confidence) return play;
    memory.doubted = question;
    return { reason: 'low_confidence', detail: `it leaned to ${play?.label} (${confidence})` };
  }
}

export async function battle(player: SpirePlayer, args: Record<string, unknown>) {
  demandDecider(player.settings);
  const strategy = await (isObject(args.strategy) ? readStrategy(player, args.strategy) : savedStrategy(player));
  const consultation = new Consultation(player);
  let seen = await atRest(player);
  for (let steps = 0; ;) {
    const lapse = strategy && isFighting(seen) ? await lapseOf(player, strategy) : undefined;
    const inForce = lapse ? undefined : strategy;
    const room = Number(args.max) - steps;
    const menu = menuFor(seen, inForce, room);
    if (Array.isArray(menu) && room <= 0) return ending('step_budget', steps);
    const next = Array.isArray(menu) ? await consultation.choose(menu, seen, inForce) : menu;
    if ('reason' in next) {
      const details = [next.detail, lapse && `the strategy is not in force, as ${lapse}`];
      return ending(next.reason, steps, details.filter(Boolean).join('; '));
    }
    player.progress(next.label);
    for (const [place, call] of next.calls.entries()) {
      // If the game did other than the cards said, the rest of the line is decided anew.
      if (place > 0 && !offered(seen, call.action).some(({ args: legal }) => sameJson(legal, call.args))) break;
      seen = await player.act(call);
      steps++;
    }
  }
}
