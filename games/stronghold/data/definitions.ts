import { tilesText } from '../board.ts';
import { joined } from '../words.ts';
import { attackRange } from './range.ts';
import { label, labelList, type Band, type Bond, type Enemy, type GameData, type Item, type Unit } from './records.ts';

/** The rules text of any record, on one line. */
export function definitionOf(data: GameData, id: string): string | undefined {
  return rulesText(data, id)?.replace(/\s*\n\s*/g, ' ');
}

function rulesText(data: GameData, id: string): string | undefined {
  const unit = data.chess.get(id) ?? data.tokens.get(id);
  if (unit) return unitText(data, unit);
  const [item, bond, band] = [data.items.get(id), data.bonds.get(id), data.bands.get(id)];
  if (item) return itemText(item);
  if (bond) return bondText(bond);
  if (band) return bandText(data, band);
  const enemy = data.enemies.get(data.bosses.get(id)?.enemyKey ?? id);
  return enemy && enemyText(enemy);
}

function figures(byName: Record<string, number | undefined>): string {
  const parts = Object.entries(byName).map(([name, value]) => value !== undefined && `${name} ${value}`);
  return joined(parts, ' ');
}

export function traitOf(data: GameData, { garrisonIds = [] }: Unit): string | undefined {
  return garrisonIds.map((id) => data.garrisons.get(id)).find((trait) => trait && !trait.operatorTrait)?.desc;
}

function unitText(data: GameData, unit: Unit): string {
  const { tier, profession, position, dmgType, stats = {}, skill } = unit;
  const range = attackRange(unit);
  const role = [tier && `T${tier}`, profession, position, unit.placeOnRanged && '(any tile)', dmgType];
  const trait = traitOf(data, unit);
  const timing =
    skill && figures({ sp: skill.spCost, from: skill.initSp || undefined, lasts: skill.duration || undefined });
  const parts = [
    joined([...role, unit.canHitFly && 'anti-air'], ' ').toLowerCase(),
    figures({
      hp: stats.maxHp,
      atk: stats.atk,
      def: stats.def,
      res: stats.res || undefined,
      block: stats.blockCnt,
      redeploy_dp: stats.cost,
    }),
    range && `range ${tilesText(range)}`,
    unit.bonds?.length && `bonds ${labelList(data, unit.bonds)}`,
    trait && `trait ${trait}`,
    skill?.desc && `skill${timing && ` (${timing})`} ${skill.desc}`,
    unit.desc,
  ];
  return joined(parts, '; ');
}

function itemText({ tier, itemType, desc, note }: Item): string {
  return joined([joined([tier && `t${tier}`, itemType === 'MAGIC' ? 'art' : 'item'], ' '), desc, note], '; ');
}

function bondText({ isCore, thresholds = [], maxCount, countMode, desc, effectDesc }: Bond): string {
  const counting = [
    `${isCore ? 'core ' : ''}bond at ${thresholds.join('/')}`,
    maxCount && `off above ${maxCount}`,
    countMode === 'BOARD_AND_DECK' && 'the hand counts',
    countMode === 'BOARD_ALL_CHESS' && 'each golden operator deployed counts',
  ];
  return joined([joined(counting), desc, effectDesc !== desc && effectDesc?.replace(/\{(\d+):[^}]*\}/g, '{$1}')], '; ');
}

function bandText(data: GameData, { totalHp, desc, bondIds = [] }: Band): string {
  return joined([totalHp && `${totalHp} LP`, desc, bondIds.length > 0 && `built on ${labelList(data, bondIds)}`], '; ');
}

export function isAirborne({ isFlyEnemy, stats, abilities = [] }: Enemy): boolean {
  return (
    Boolean(isFlyEnemy) || stats?.motion === 'FLY' || abilities.some(({ textRaw }) => textRaw?.includes('ba.float'))
  );
}

/** Hit points and attack grow with the round, so they are in the enemy's row instead. */
function enemyText(enemy: Enemy): string {
  const { def, res, moveSpeed, lpr, dmgType } = enemy.stats ?? {};
  const abilities = (enemy.abilities ?? []).map(({ text, textRaw }) => text ?? textRaw?.replace(/<[@$/][^>]*>/g, ''));
  const body = [
    figures({ def, res, speed: moveSpeed, boss_round_lp: lpr === 1 ? undefined : lpr }),
    dmgType,
    isAirborne(enemy) && 'flies',
  ];
  return joined([joined(body, ' '), ...abilities], '; ');
}

/** What each `{n}` of a bond's text is worth at this many layers. */
export function bondValues({ effectDescParams = [], bb = {} }: Bond, layers: number): string[] {
  return effectDescParams.map(({ index, base = '', perStack = '', format = '' }) => {
    const raw = (bb[base] ?? 0) + (bb[perStack] ?? 0) * layers;
    const value = /prob/.test(base + perStack) ? Math.min(1, raw) : raw;
    const shown = format.includes('%') ? `${Number((value * 100).toFixed(1))}%` : Number(value.toFixed(2));
    return `{${index}}=${shown}`;
  });
}

export function nextMilestone({ layerMilestones = [] }: Bond, layers: number): number | undefined {
  const ahead = layerMilestones
    .map(({ layer, mode }) => (mode === 'every' ? (Math.floor(layers / layer) + 1) * layer : layer))
    .filter((layer) => layer > layers);
  return ahead.length > 0 ? Math.min(...ahead) : undefined;
}

/** Gives things their labels, and collects the definitions of those that a view mentions. */
export class Glossary {
  readonly #data: GameData;
  readonly definitions: Record<string, string> = {};

  constructor(data: GameData) {
    this.#data = data;
  }

  mention(id: string): string {
    const name = label(this.#data, id);
    const text = definitionOf(this.#data, id);
    if (text) this.definitions[name] = text;
    for (const bond of this.#data.chess.get(id)?.bonds ?? []) if (this.#data.bonds.has(bond)) this.mention(bond);
    return name;
  }
}
