import { terminalFault, terminalLook, terminalScreen, type TerminalScreen } from 'gamehost/pack';
import { askingOf, DECLINED, doorsOf, mapOf, statusOf, textToPass } from './screen.ts';
import { featuresOf } from './surroundings.ts';
import type { Ctx, Named, Place, Scene, State } from './types.ts';

const PAGES_AT_ONCE = 200;
const MONSTER = /[a-zA-Z@&';:~]/g;
const OBJECT = /[)[%?/=!("*$0`+]/g;
/** What the game says on the way to a command that the pack types in full. */
const ROUTINE = /^(Where do you want to travel to\?|\(For instructions type a '\?'\))/;
const ASKS_FOR_PLACE = /For instructions type|Pick an object\./;

const type = (ctx: Ctx, keys: string, answers?: { on: string; keys: string }[]) =>
  terminalScreen(ctx.link(), { keys, answers });

/** Goes past each `--More--` and each page that offers no choice, and gives what they said. */
export async function passText(
  ctx: Ctx,
  first: TerminalScreen,
  wasInMenu = false,
): Promise<{ screen: TerminalScreen; said: string[] }> {
  const said: string[] = [];
  let screen = first;
  for (let page = 0; page < PAGES_AT_ONCE && !screen.exit; page++) {
    const asking = askingOf(screen);
    // Leaving a later page would confirm what the player has marked on an earlier one.
    const isNotice =
      asking.is === 'menu' && !(wasInMenu && asking.page > 1) && !asking.lines.some((line) => /^\S [-+#] /.test(line));
    const text = isNotice ? asking.lines : textToPass(screen);
    if (text) said.push(text.join('\n'));
    else if (asking.is === 'question' && Object.keys(DECLINED).some((words) => asking.text.includes(words))) {
      screen = await type(ctx, 'n<Esc>');
      said.push(...Object.entries(DECLINED).flatMap(([words, why]) => (asking.text.includes(words) ? why : [])));
      continue;
    } else break;
    screen = await type(ctx, ' ');
  }
  return { screen, said };
}

/** The game's own list of what is in view, which takes no turn: `m` for monsters, `O` for all known objects. */
async function namesOf(ctx: Ctx, list: 'm' | 'O'): Promise<Named[]> {
  const { said } = await passText(ctx, await type(ctx, '/', [{ on: `${list} - `, keys: list }]));
  return Array.from(said.join('\n').matchAll(/^<(\d+),(\d+)> +\S +(.+)$/gm), ([, x, y, name = '']) => ({
    x: Number(x),
    y: Number(y),
    name,
  }));
}

async function inventoryOf(ctx: Ctx): Promise<Scene['inventory']> {
  const lines: string[] = [];
  let asking = askingOf(await type(ctx, 'i'));
  while (asking.is === 'menu') {
    lines.push(...asking.lines);
    asking = askingOf(await type(ctx, asking.page < asking.pages ? '>' : '<Esc>'));
  }
  return lines.filter((line) => /^\S - /.test(line)).map((line) => [line.charAt(0), line.slice(4)]);
}

/** Where the map has signs of a kind, as text that can be compared. */
function signsOn(map: string[], kind: RegExp): string {
  return map.flatMap((row, y) => Array.from(row.matchAll(kind), (sign) => `${sign[0]}${sign.index},${y}`)).join();
}

/** Asks the game only for what may have changed since `old`. */
async function sceneOf(ctx: Ctx, screen: TerminalScreen, old: Scene | undefined, hasNews: boolean): Promise<Scene> {
  const map = mapOf(screen);
  const at = { x: screen.cursor.column + 1, y: screen.cursor.row - 1 };
  const differs = (kind: RegExp) => !old || hasNews || signsOn(map, kind) !== signsOn(old.map, kind);
  const isAlone = !signsOn(map, MONSTER).replace(`@${at.x - 1},${at.y}`, '');
  const monsters = isAlone ? [] : old && !differs(MONSTER) ? old.monsters : await namesOf(ctx, 'm');
  const others = monsters.filter(({ x, y }) => x !== at.x || y !== at.y);
  const objects = old && !differs(OBJECT) ? old.objects : await namesOf(ctx, 'O');
  const doors = doorsOf(screen);
  const hidden = <Thing extends Place>(things: Thing[] | undefined, by: Place[]) =>
    things?.filter((thing) => by.some(({ x, y }) => x === thing.x && y === thing.y)) ?? [];
  return {
    map,
    at,
    doors,
    monsters: others,
    features: [...featuresOf({ map, doors }), ...hidden(old?.features, [at, ...others, ...objects])],
    objects: [...new Set([...hidden(old?.objects, others), ...objects])],
    inventory: old && !hasNews ? old.inventory : await inventoryOf(ctx),
  };
}

function endOf({ exit }: TerminalScreen): State['end'] {
  const field = (name: string) => new RegExp(`\\t${name}=([^\\t\\n]*)`).exec(exit?.files?.xlogfile ?? '')?.[1];
  const how = field('death');
  return how === undefined ? { how: 'stopped' } : { how, points: Number(field('points')) };
}

export async function readGame(ctx: Ctx): Promise<State> {
  const first = await terminalScreen(ctx.link());
  const last = ctx.live.last?.run === first.run ? ctx.live.last : undefined;
  if (last?.inputs === first.inputs && Boolean(first.exit) === Boolean(last.end)) return last;
  const { screen, said } = await passText(ctx, first, last?.asking.is === 'menu');
  let asking = askingOf(screen);
  if (asking.is === 'command') said.push(screen.rows[0] ?? '');
  if (!last) ctx.live.isPicking = false;
  if (ASKS_FOR_PLACE.test(said.at(-1) ?? '') && !ctx.live.isTravelling) ctx.live.isPicking = true;
  if (asking.is === 'command' && ctx.live.isPicking) asking = { is: 'place' };
  const news = said.filter((text) => text && !(ctx.live.isTravelling && ROUTINE.test(text)));
  for (const text of news) ctx.event(text);
  const fault = terminalFault(screen);
  if (fault) ctx.fault(fault);

  const hasNews = news.length > 0 || last?.asking.is !== 'command';
  const status = statusOf(screen) ?? last?.status;
  const old = last?.scene?.depth === status?.depth ? last?.scene : undefined;
  const scene =
    asking.is === 'command' ? { ...(await sceneOf(ctx, screen, old, hasNews)), depth: status?.depth } : last?.scene;
  const { inputs } = screen.exit ? screen : await terminalScreen(ctx.link());
  return (ctx.live.last = {
    run: screen.run,
    inputs,
    asking,
    scene,
    status,
    shown: { text: screen.rows.join('\n').trimEnd(), look: terminalLook(screen) },
    deepest: Math.max(last?.deepest ?? 1, status?.depth ?? 1),
    firstGold: last?.firstGold ?? status?.gold,
    end: screen.exit && endOf(screen),
  });
}
