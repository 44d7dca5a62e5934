import type { Check, Review, Step, Verdict } from 'gamehost/pack';
import { capture } from './screenshot.ts';
import { look, placeOf, type Ctx, type Types, type World } from './wire.ts';

const SCENES_KEPT = 100;
const HEADLESS_SIDE = 64;

/** The figures are those of one world. */
export function enterWorld(ctx: Ctx, world: string): void {
  if (world !== '') ctx.saved = (ctx.saved.world ?? world) === world ? { ...ctx.saved, world } : { world };
}

export function tally({ saved }: Ctx, { call, before, receipt, after }: Step<Types>, { outcome }: Verdict): void {
  if (outcome !== 'done' && outcome !== 'partial') return;
  const path = call.action === 'say' ? 'voice' : receipt?.execution;
  if (path) saved.paths = { ...saved.paths, [path]: (saved.paths?.[path] ?? 0) + 1 };
  if (receipt?.settled === false) saved.unsettled = (saved.unsettled ?? 0) + 1;
  const accepted = call.action === 'confirm' && call.args.choice === 'accept';
  if (accepted && before.state.naming_item && !after?.state.naming_item) saved.named = (saved.named ?? 0) + 1;
  const scenes = [...(saved.scenes ?? []), before.state.scene_id, after?.state.scene_id];
  saved.scenes = [...new Set(scenes.filter((scene): scene is string => Boolean(scene)))].slice(-SCENES_KEPT);
}

export function review({ saved: { paths = {}, unsettled = 0, named = 0, scenes = [] }, live: { last } }: Ctx): Review {
  const bypassed = (paths.handler ?? 0) + (paths.gui ?? 0);
  return {
    figures: {
      scenes: scenes.join(', ') || 'none',
      'creations named': named,
      'did not settle': unsettled,
      ...Object.fromEntries(Object.entries(paths).map(([path, count]) => [`by ${path}`, count])),
      ...(last?.fsm_state ? { flowers: last.wallet.flowers, stamps: last.wallet.stampsTotal } : {}),
    },
    notes:
      bypassed > 0
        ? [`Actions by handler or gui (${bypassed}) do not show that a finger could have done the same.`]
        : [],
  };
}

/** The menu's button fills the viewport, and in the world the player stands near its middle. */
function viewportCheck(world: World): Check[] {
  const rectOf = (part: string) => world.actions.find(({ action_id }) => action_id.includes(part))?.screen_rect;
  const [menu, player] = [rectOf('/root/Menu/'), rectOf('talk:player')];
  const width = menu?.w ?? (player ? 2 * (player.x + player.w / 2) : undefined);
  if (width === undefined) return [];
  if (width > 2 * HEADLESS_SIDE) return [{ name: 'viewport', status: 'ok', detail: 'It is large enough for taps.' }];
  const detail = `It is about ${HEADLESS_SIDE}×${HEADLESS_SIDE}, as in a headless game, so taps on characters miss.`;
  return [
    {
      name: 'viewport',
      status: 'problem',
      detail,
      fix: 'Run the game in a window, or on a virtual display such as Xvfb.',
    },
  ];
}

function backendCheck(world: World): Check {
  const name = 'backend';
  if (placeOf(world) !== 'world' || world.state.bootstrapping)
    return { name, status: 'note', detail: 'It shows only once the world has loaded.' };
  if (world.state.ws_open) return { name, status: 'ok', detail: 'The game is connected to it.' };
  const detail = 'The world is offline: walking and the phone work, conversation and creation do not.';
  return { name, status: 'note', detail, fix: 'Start the backend, and give the game its address in MALIANG_API_BASE.' };
}

function launchCheck({ settings }: Ctx): Check {
  if (settings.api_base)
    return { name: 'api_base', status: 'ok', detail: 'A launched game gets the backend that you set.' };
  const detail =
    "It is not set, so gamehost will not launch the game. Started without it, the game uses its makers' production service.";
  return { name: 'api_base', status: 'note', detail, fix: 'Set MALIANG_API_BASE to your own backend.' };
}

export async function doctor(ctx: Ctx): Promise<Check[]> {
  if (!ctx.connected) {
    const detail = `Only a debug build has the port. The game's default is 8577 and game-pilot's 8578; this seat uses ${ctx.settings.port}.`;
    const fix = 'Give both the same MALIANG_HARNESS_PORT. For Android, run adb forward tcp:8577 tcp:8577.';
    return [{ name: 'port', status: 'note', detail, fix }, launchCheck(ctx)];
  }
  const [world, picture] = await Promise.all([look(ctx), capture(ctx, HEADLESS_SIDE, 0.1)]);
  const screenshots: Check = picture.ok
    ? { name: 'screenshots', status: 'ok', detail: 'The game draws a picture.' }
    : {
        name: 'screenshots',
        status: 'note',
        detail: 'The game draws no picture.',
        fix: 'Run it in a window if you need them.',
      };
  const locked: Check[] = world.state.play_blocked
    ? [
        {
          name: 'play time',
          status: 'problem',
          detail: 'The 45 minutes are used up.',
          fix: 'Wait 10 minutes, or allow reset_budget.',
        },
      ]
    : [];
  return [backendCheck(world), ...viewportCheck(world), screenshots, ...locked, launchCheck(ctx)];
}
