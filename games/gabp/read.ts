import { distinctKeys, GameError, steadyNow } from 'gamehost/pack';
import { attentionOf } from './events.ts';
import { listTools } from './tools.ts';
import type { Attention, Ctx, State, Tool } from './types.ts';
import { askOr, fieldsOf, request, toolCall } from './wire.ts';

/** Nothing announces a changed list of tools. */
const LIST_AGAIN_MS = 30_000;
const MOST_OBSERVED = 16;

export function isHeldBack(tool: Tool, attention: Attention | undefined): boolean {
  return Boolean(attention?.blocking) && !tool.passesGate;
}

/** A tool with no namespace gets a `_` in front, so that it cannot take the name of another section. */
function sectionNames(tools: string[]): string[] {
  const plain = (name: string) => name.replace(/\W/g, '_').slice(0, 28);
  const keys = distinctKeys(tools, (name) => (/^[a-z]\w*\//i.test(name) ? plain(name) : `_${plain(name)}`));
  return keys.map((key) => key.replace('#', '_'));
}

async function observeWith(ctx: Ctx, name: string): Promise<unknown> {
  const tool = ctx.live.tools?.find((listed) => listed.name === name);
  if (!tool) return 'The mod has no such tool.';
  if (await ctx.isDenied(tool.key, tool.spec.kind, name)) return 'The owner has denied this tool.';
  if (isHeldBack(tool, ctx.live.attention)) return 'Held back until the attention item is acknowledged.';
  return askOr(ctx, toolCall(ctx, name, {}), (why) => `Failed: ${why}`);
}

export async function read(ctx: Ctx): Promise<State> {
  const { mod, listedAt = 0 } = ctx.live;
  if (!mod) throw new GameError('LINK_LOST', 'The link was lost after the handshake.');
  if (steadyNow() - listedAt > LIST_AGAIN_MS) await listTools(ctx);
  if (mod.methods.includes('attention/current')) {
    // If the mod cannot say, what its events told stands.
    const current = await askOr(ctx, request('attention/current'), () => undefined);
    if (current !== undefined) ctx.live.attention = attentionOf(fieldsOf(current).attention);
  }

  const observed: State['observed'] = [];
  if (mod.methods.includes('state/get') && !ctx.live.attention?.blocking) {
    const result = await askOr(ctx, request('state/get'), (why) => ({ state: `Failed: ${why}` }));
    observed.push(['state', fieldsOf(result).state ?? {}]);
  }
  const names = ctx.settings.observe.slice(0, MOST_OBSERVED);
  for (const [at, section] of sectionNames(names).entries())
    observed.push([section, await observeWith(ctx, names[at] ?? '')]);
  return { mod, tools: ctx.live.tools ?? [], attention: ctx.live.attention, observed };
}
