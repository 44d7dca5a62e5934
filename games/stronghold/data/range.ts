import type { Loadout } from '../wire.ts';
import type { Tiles, Unit } from './records.ts';

/** The game has no field for these; its own client also finds them in the rules text. */
const PASSIVE_RANGE = '被动效果：攻击范围扩大';
const WIDER_RANGE = '攻击范围扩大';
const OTHER_GAME_MODE = '集成战略';
/** A module's change that belongs to no talent. */
const RANGE_CHANGE = -1;
const STAGE_COLS = 21;

export function wholeTiles(tiles: Tiles = []): Tiles {
  return tiles.filter(([row, col]) => Number.isInteger(row) && Number.isInteger(col));
}

/** The module that an operator carries, and the trait that goes with it. A choice that does not exist is ignored. */
function fitted({ module, modules = [], trait, traitBase }: Unit, wanted?: string) {
  const usual = modules.find(({ uniEquipId }) => module?.active && uniEquipId === module.id);
  const chosen = modules.find(({ uniEquipId }) => uniEquipId === wanted);
  const isChanged = wanted === 'none' ? usual !== undefined : chosen !== undefined && chosen !== usual;
  return isChanged ? { module: chosen, trait: chosen?.traitOverride ?? traitBase ?? trait } : { module: usual, trait };
}

/** The range that a piece opens a battle with, facing right: its record's, or one that a skill or a module gives. */
export function attackRange(unit: Unit, loadout: Loadout = {}): Tiles | undefined {
  const skill = unit.skills?.find(({ index }) => index !== undefined && index === loadout.skill) ?? unit.skill;
  const { module, trait } = fitted(unit, loadout.module);
  const moduleText = trait?.moduleDesc ?? '';
  const grids = [
    skill?.desc?.includes(PASSIVE_RANGE) ? skill.rangeGrid : undefined,
    ...(unit.isGolden && moduleText.includes(WIDER_RANGE) ? (module?.talentChanges ?? []) : [])
      .filter(({ talentIndex }) => talentIndex === RANGE_CHANGE)
      .map(({ rangeGrid }) => rangeGrid),
    unit.rangeGrid,
  ];
  const grid = grids.find((tiles) => tiles?.length);
  const further = moduleText.includes(OTHER_GAME_MODE) ? 0 : (trait?.bb?.ability_range_forward_extend ?? 0);
  return grid && lengthened(wholeTiles(grid), Math.min(STAGE_COLS, further));
}

function lengthened(grid: Tiles, by: number): Tiles {
  const ends = grid.filter(([row, col]) => !grid.some((other) => other[0] === row && other[1] > col));
  return [
    ...grid,
    ...ends.flatMap(([row, col]) => Array.from({ length: by }, (_, step): Tiles[number] => [row, col + step + 1])),
  ];
}
