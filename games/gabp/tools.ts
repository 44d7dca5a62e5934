import { actionName, declaredAction, steadyNow } from 'gamehost/pack';
import { judgementOf, tagsOf } from './kinds.ts';
import { labelsFor } from './known-mods.ts';
import manifest from './plugin.json' with { type: 'json' };
import type { Ctx, Fields, Kind, Mod, Tool } from './types.ts';
import { askOr, fieldsOf, listOf, request } from './wire.ts';

export const MOST_TOOLS = 500;

const PASSES_GATE = new Set(
  'diagnostic health lifecycle observation readonly status telemetry attentionbypass'.split(' '),
);

/** What the owner writes in `allow` to let the tools of this mod run that nothing vouches for. */
export function groupOf({ name = '' }: Partial<Mod>): string {
  return `mod:${name.replace(/[^\p{L}\p{N}_.-]+/gu, '_')}`;
}

function toolOf(listed: Fields, labels: Map<string, Kind>): Tool | undefined {
  const { name, description, title, inputSchema } = listed;
  if (typeof name !== 'string') return undefined;
  const judgement = judgementOf(listed, labels.get(name));
  const isUnvouched = judgement === 'unvouched';
  const spec = declaredAction(isUnvouched ? 'destructive' : judgement, description || title, inputSchema);
  const key = actionName(Object.hasOwn(manifest.actions, name) ? `mod/${name}` : name);
  const isRisky = judgement === 'cheat' || judgement === 'destructive';
  return (
    spec && { name, key, spec, isUnvouched, passesGate: !isRisky && tagsOf(listed).some((tag) => PASSES_GATE.has(tag)) }
  );
}

export async function listTools(ctx: Ctx): Promise<void> {
  const result = await askOr(ctx, request('tools/list'), () => undefined);
  ctx.live.listedAt = steadyNow();
  if (result === undefined) return;
  const listed = listOf(fieldsOf(result).tools).map(fieldsOf);
  const labels = labelsFor(
    ctx.live.mod?.name ?? '',
    listed.map(({ name }) => name),
  );
  const usable = listed.slice(0, MOST_TOOLS).flatMap((tool) => toolOf(tool, labels) ?? []);
  ctx.live.tools = [...new Map(usable.map((tool) => [tool.key, tool])).values()];
  ctx.live.leftOut = listed.length - ctx.live.tools.length;
}
