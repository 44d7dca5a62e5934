import { definePack, isObject, quote, steadyNow, type Check } from 'gamehost/pack';
import { MOST_ACTIONS, receive, text } from './receive.ts';
import type { Ctx, Registered, Types } from './types.ts';
import { view } from './view.ts';

const LONGEST_TALK_MS = 2_000;

function takesArguments({ spec }: Registered): boolean {
  return Object.keys(spec.input ?? {}).length > 0;
}

function gameChecks({ live: { game, actions = [], leftOut } }: Ctx): Check[] {
  const who = game === undefined ? 'A game that has not named itself yet' : quote(game);
  const checks: Check[] = [{ name: 'game', status: 'ok', detail: `${who} is connected. Actions: ${actions.length}.` }];
  if (!leftOut) return checks;
  const detail = `Actions left out: ${leftOut}. The pack takes ${MOST_ACTIONS}, each with a name and a schema of moderate size.`;
  return [...checks, { name: 'actions', status: 'note', detail, fix: "Tell the mod's author." }];
}

export default definePack<Types>({
  // The official SDKs do not register their actions again after a reconnect unless they are asked to.
  connect: (ctx) => ctx.link().send({ command: 'actions/reregister_all' }),

  receive,

  read({ live: { game, actions = [], heardAt = 0, talkingSince = 0 }, saved, settings }) {
    const chatty = heardAt - talkingSince > LONGEST_TALK_MS && steadyNow() - heardAt <= settings.quiet_ms;
    return { game, actions, force: game === undefined ? undefined : saved.force, answered: saved.answered, chatty };
  },

  view,

  prepare(ctx, { action: key, args = {} }, { actions, force }) {
    const action = actions.find((registered) => registered.key === key);
    if (!action) return { outcome: 'refused', code: 'NOT_LEGAL', message: 'The game has withdrawn that action.' };
    if (force?.names.includes(action.name)) ctx.saved.answered = force.id;
    ctx.live.talkingSince = steadyNow();
    const data = { name: action.name, data: takesArguments(action) ? JSON.stringify(args) : undefined };
    return { send: { command: 'action', data }, timeoutMs: ctx.settings.timeout_seconds * 1000 };
  },

  judge({ receipt }) {
    if (!isObject(receipt) || receipt.command !== 'action/result' || !isObject(receipt.data))
      return {
        outcome: 'unknown',
        code: 'NO_VERDICT',
        message: "The game used the action's id for something other than its result.",
      };
    const message = text(receipt.data.message) || undefined;
    // A game answers once it has checked an action, before it carries it out.
    if (receipt.data.success === true) return { outcome: 'done', unverified: true, message };
    return { outcome: 'refused', code: 'REJECTED', message: message ?? 'The game gave no reason. Choose again.' };
  },

  concluded(ctx, { before }, { outcome }) {
    // A refused choice leaves its force open.
    if (outcome === 'refused') ctx.saved.answered = before.answered;
  },

  doctor(ctx) {
    if (ctx.connected) return gameChecks(ctx);
    const url = `ws://localhost:${ctx.settings.port}`;
    const fix = `Point the game at ${url}; most read the variable NEURO_SDK_WS_URL. Add a browser game's origin to the setting origins.`;
    return [{ name: 'game', status: 'note', detail: 'None has connected.', fix }];
  },
});
