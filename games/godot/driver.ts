import { GameError, type Check, type GodotHello, type GodotReply, type GodotRequest } from 'gamehost/pack';
import type { Ctx } from './types.ts';

export async function ask<Reply extends GodotReply>(ctx: Ctx, request: GodotRequest): Promise<Reply> {
  const reply = await ctx.link().request<Reply>(request);
  if (reply.error) throw new GameError(reply.error.code, reply.error.message);
  return reply;
}

/** Starts the game, unless it runs already. */
export async function greet(ctx: Ctx): Promise<GodotHello> {
  const { project, program, scene, display, seed, hang_seconds: hangSeconds } = ctx.settings;
  const options = { project, program, scene, display, seed, hangSeconds, leaveNothing: ctx.diagnosing };
  await ctx.link().open({ options });
  return ask<GodotHello>(ctx, { op: 'hello' });
}

export const HOW_TO_GET_PICTURES =
  'Pictures need a display when the seat opens, and the setting display at auto or window. On a Linux server, start Xvfb and set DISPLAY.';

export async function doctor(ctx: Ctx): Promise<Check[]> {
  // The doctor has already shown why the game could not be read.
  if (!ctx.connected) return [];
  const { program, version, title, pictures } = await ask<GodotHello>(ctx, { op: 'hello' });
  return [
    { name: 'program', status: 'ok', detail: `Godot ${version} is at ${program}.` },
    {
      name: 'project',
      status: 'ok',
      detail: `${title || 'The project'} was imported from ${ctx.settings.project}, and starts.`,
    },
    pictures
      ? { name: 'pictures', status: 'ok', detail: 'Godot has a window.' }
      : {
          name: 'pictures',
          status: 'note',
          detail: 'Godot runs headless, so there are none.',
          fix: HOW_TO_GET_PICTURES,
        },
  ];
}
