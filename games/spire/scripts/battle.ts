import { digest, type Observation } from 'gamehost/pack';
import { isRecord } from '../mod/shape.ts';
import { askDecider, deciderAddress } from './decider.ts';
import { cardPlays, END_TURN, type Play } from './plays.ts';
import { atRest, ending, isFighting, offered, sectionsOf, type SpirePlayer } from './seen.ts';
import { lapseOf, readStrategy, savedStrategy, type Strategy } from './strategy.ts';

interface HandBack {
  reason: string;
  detail?: string;
}

const LOW_HP = { floor: 15, share: 0.3 };
const WORTH_A_POTION = { floor: 8, share: 0.25 };

/** The plays that the decider may choose from, or why this is no ordinary turn. A strategy accepts the lesser risks. */
function menuFor(seen: Observation, strategy: Strategy | undefined): Play[] | HandBack {
  const { player, fight, run } = sectionsOf(seen);
  if (run.screen === 'hand_select' || run.screen === 'card_select')
    return { reason: 'needs_decision', detail: 'a card must be picked' };
  if (!player || !fight) return { reason: 'left_combat' };
  if (fight.unblocked === null) return { reason: 'unknown_intent', detail: 'an intent cannot be read' };
  const { unblocked } = fight;
  const all = cardPlays(seen);
  const preferred = ({ label }: Play) =>
    !strategy?.order.length || strategy.order.some(({ match }) => label.includes(match));
  const plays = all.filter(preferred);
  if (unblocked >= player.hp) {
    const rescues = strategy ? plays.filter(({ survives }) => survives) : [];
    return rescues.length > 0
      ? rescues
      : { reason: 'lethal_incoming', detail: `${unblocked} unblocked at ${player.hp} HP` };
  }
  if (!strategy && player.hp <= Math.max(LOW_HP.floor, player.max_hp * LOW_HP.share))
    return { reason: 'low_hp', detail: `${player.hp} HP` };
  const hurts = unblocked >= Math.max(WORTH_A_POTION.floor, player.hp * WORTH_A_POTION.share);
  if (!strategy && all.length === 0 && hurts && offered(seen, 'use_potion').length > 0)
    return { reason: 'potion_review', detail: `${unblocked} unblocked, and only potions are left to play` };
  if (all.length > 0 && plays.length === 0)
    return { reason: 'strategy_no_match', detail: 'no playable card fits its order' };
  return [...plays, END_TURN];
}

/** One run of the flow's dealings with the decider. */
class Consultation {
  readonly #player: SpirePlayer;
  #tokens = 0;

  constructor(player: SpirePlayer) {
    this.#player = player;
  }

  async choose(
    menu: Play[],
    { view, definitions }: Observation,
    strategy: Strategy | undefined,
  ): Promise<Play | HandBack> {
    const { settings, memory } = this.#player;
    if (menu.length === 1 && menu[0] === END_TURN) return END_TURN;
    if (this.#tokens >= settings.decider_tokens)
      return { reason: 'token_budget', detail: `${this.#tokens} input tokens spent` };
    const state = { ...view, definitions, strategy: strategy && { reason: strategy.reason, order: strategy.order } };
    const question = digest(JSON.stringify([state, settings.min_confidence]));
    if (memory.doubted === question)
      return { reason: 'repeated_state', detail: 'the decider was unsure of this very state' };
    const { choice, confidence, tokens } = await askDecider(
      settings,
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
  deciderAddress(player.settings);
  const strategy = await (isRecord(args.strategy) ? readStrategy(player, args.strategy) : savedStrategy(player));
  const consultation = new Consultation(player);
  let seen = await atRest(player);
  for (let steps = 0; ; steps++) {
    const lapse = strategy && isFighting(seen) ? await lapseOf(player, strategy) : undefined;
    const inForce = lapse ? undefined : strategy;
    const menu = menuFor(seen, inForce);
    if (Array.isArray(menu) && steps >= Number(args.max)) return ending('step_budget', steps);
    const next = Array.isArray(menu) ? await consultation.choose(menu, seen, inForce) : menu;
    if ('reason' in next) {
      const details = [next.detail, lapse && `the strategy is not in force, as ${lapse}`];
      return ending(next.reason, steps, details.filter(Boolean).join('; '));
    }
    player.progress(next.label);
    seen = await player.act(next.call);
  }
}
