import { actionName, declaredAction, steadyNow, type ActionSpec } from 'gamehost/pack';
import manifest from './plugin.json' with { type: 'json' };
import type { Ctx, Fields, Tool } from './types.ts';
import { askOr, fieldsOf, listOf, namesOf, request } from './wire.ts';

export const MOST_TOOLS = 500;

const wordSet = (words: string) => new Set(words.split(' '));

/** The protocol does not mark cheats, so they are told by their words. */
const CHEATS = wordSet(
  'cheat cheats debug dev devmode god godmode admin script scripts scripting lua eval exec execute command commands cmd ' +
    'console shell reflection spawn teleport kill heal revive resurrect grant unlock reveal noclip invincible',
);
const ALTERS = wordSet('add set give change modify edit max fill');
const GAINS = wordSet(
  'gold money silver cash currency item items resource resources health hp stamina xp experience level skill skills ' +
    'stat stats attribute perk trait renown influence relation troop troops position weather',
);
const ADMITS_CHEAT = /\b(cheats?|god ?mode|dev(eloper)? mode|debug (action|command|menu)s?|console commands?)\b/i;
const DESTROYS = wordSet('destructive delete destroy erase wipe overwrite reset restart quit exit shutdown save load');
const PASSES_GATE = wordSet('diagnostic health lifecycle observation read-only status telemetry attention-bypass');

function wordsOf(text: string): string[] {
  return (
    text
      .replace(/([a-z0-9])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}

function tagsOf(tool: Fields): string[] {
  return namesOf(tool.tags).map((tag) => tag.toLowerCase());
}

export function kindOf(tool: Fields): ActionSpec['kind'] {
  const tags = tagsOf(tool);
  const words = wordsOf([tool.name, ...tags].filter((part) => typeof part === 'string').join(' '));
  const has = (some: Set<string>) => words.some((word) => some.has(word));
  const admits = typeof tool.description === 'string' && ADMITS_CHEAT.test(tool.description);
  if (has(CHEATS) || (has(ALTERS) && has(GAINS)) || admits) return 'cheat';
  if (tags.includes('read-only')) return 'read';
  return has(DESTROYS) ? 'destructive' : 'write';
}

function toolOf(listed: Fields): Tool | undefined {
  const { name, description, title, inputSchema } = listed;
  if (typeof name !== 'string') return undefined;
  const spec = declaredAction(kindOf(listed), description || title, inputSchema);
  const key = actionName(Object.hasOwn(manifest.actions, name) ? `mod/${name}` : name);
  return spec && { name, key, spec, passesGate: tagsOf(listed).some((tag) => PASSES_GATE.has(tag)) };
}

export async function listTools(ctx: Ctx): Promise<void> {
  const result = await askOr(ctx, request('tools/list'), () => undefined);
  ctx.live.listedAt = steadyNow();
  if (result === undefined) return;
  const listed = listOf(fieldsOf(result).tools);
  const usable = listed.slice(0, MOST_TOOLS).flatMap((tool) => toolOf(fieldsOf(tool)) ?? []);
  ctx.live.tools = [...new Map(usable.map((tool) => [tool.key, tool])).values()];
  ctx.live.leftOut = listed.length - ctx.live.tools.length;
}
