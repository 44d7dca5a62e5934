import { section, type Section } from 'gamehost/pack';
import { BOARD, halfOf, onBoard, terrainOf, tilesText, toBoard, type Tile } from '../board.ts';
import type { Glossary } from '../data/definitions.ts';
import { label, labelList, type Stage } from '../data/records.ts';
import { isBetweenBattles, type Playing, type Scene } from '../scene.ts';
import type { BattleReport } from '../state.ts';
import type { Match, SeenUnit, Spawn } from '../wire.ts';
import { amounts, joined, rounded } from '../words.ts';
import { boardOwner, unlessEmpty, who } from './rows.ts';

export function enemiesSection(scene: Playing, glossary: Glossary): Section | undefined {
  const spawnsByEnemy = new Map<string, Spawn[]>();
  for (const spawn of scene.own.nextEnemies ?? [])
    spawnsByEnemy.set(spawn.enemyKey, [...(spawnsByEnemy.get(spawn.enemyKey) ?? []), spawn]);
  const rows = [...spawnsByEnemy].map(([id, spawns]) => ({
    key: glossary.mention(id),
    text: waveText(scene, id, spawns),
    data: spawns,
  }));
  return unlessEmpty(rows);
}

function waveText({ data, match }: Playing, id: string, spawns: Spawn[]): string {
  const { maxHp, atk = 0 } = data.enemies.get(id)?.stats ?? {};
  const scale = data.config.modes?.[match.modeId]?.enemyScale?.[match.round] ?? {};
  const any = (mark: 'boss' | 'elite' | 'fly') => spawns.some((spawn) => spawn[mark]) && mark;
  // A boss draws on the shared pool, which the round does not scale.
  const body = any('boss')
    ? `atk ${atk}`
    : `hp ${Math.round((maxHp ?? 0) * (scale.hp ?? 1))} atk ${Math.round(atk * (scale.atk ?? 1))}`;
  const entries = spawns.map(
    ({ count, gate, t, source }) => `${count} ${gate} at ${rounded(t)}s${source === 'bounty' ? ' (bounty)' : ''}`,
  );
  return joined(
    [joined([any('boss'), any('elite'), any('fly'), maxHp !== undefined && body], ' '), joined(entries)],
    '; ',
  );
}

export function fieldSection(scene: Scene, match: Match): Section | undefined {
  const terrain = terrainOf(scene);
  const stage = scene.data.stages.get(match.stageId);
  if (!terrain || !stage) return undefined;
  const lanes = [...new Set(terrain.lanes.map(laneText))].map((text, index) => [`lane${index + 1}`, text]);
  const devices = (stage.devices ?? []).flatMap(({ pos, active, role, name }) => {
    const tile = pos && toBoard(scene, pos);
    return active && tile && onBoard(tile) ? [`${role ?? name ?? 'device'} ${tile.join()}`] : [];
  });
  const half = halfOf(scene);
  const mate = scene.own?.bossMate;
  return section({
    half:
      half === 'normal'
        ? undefined
        : `the ${half === 'bossLeft' ? 'left' : 'right'} of the boss field, in board coordinates`,
    melee: { text: tilesText(terrain.melee), data: terrain.melee },
    ranged: { text: tilesText(terrain.rangedOnly), data: terrain.rangedOnly },
    ...(Object.fromEntries(lanes) as Record<string, string>),
    ...mapRows(scene, stage),
    devices: joined(devices) || undefined,
    fixed_units: unitsText(scene, scene.own?.prepMapChars) || undefined,
    partner: mate
      ? `${who(scene, mate.playerId)}, in stage coordinates: ${unitsText(scene, mate.units) || 'nothing'}`
      : undefined,
  });
}

/** Start, corners and end. */
function laneText(lane: Tile[]): string {
  const isCorner = ([row, col]: Tile, index: number) => {
    const [before, after] = [lane[index - 1], lane[index + 1]];
    return !before || !after || row - before[0] !== after[0] - row || col - before[1] !== after[1] - col;
  };
  return lane.filter(isCorner).join('>');
}

function mapRows(scene: Scene, { rows = [], tiles = {} }: Stage): Record<string, string | undefined> {
  const lines = new Map(BOARD.rows.map((row): [number, string[]] => [row, []]));
  for (const [stageRow, glyphs] of rows.entries()) {
    for (const [stageCol, glyph] of glyphs.split('').entries()) {
      const [row, col] = toBoard(scene, [stageRow, stageCol]);
      const line = lines.get(row);
      if (line && onBoard([row, col])) line[col - BOARD.firstCol] = glyph;
    }
  }
  const used = new Set([...lines.values()].flat());
  const legend = [...used].map(
    (glyph) => `${glyph} ${tiles[glyph]?.special ?? tiles[glyph]?.tileKey?.replace('tile_', '') ?? '?'}`,
  );
  const drawn = [...lines.values()].map((line) => line.join('')).join(' ');
  return { map: used.size > 0 ? `${drawn} (rows 12 to 9, cols 2-10; ${joined(legend)})` : undefined };
}

function unitsText({ data }: Scene, units: SeenUnit[] = []): string {
  const texts = units.map(({ defId, area = 'board', x, y, dir, items }) =>
    joined(
      [
        label(data, defId),
        items?.length && `[${labelList(data, items)}]`,
        area === 'board' ? `${y},${x}` : `in ${area}`,
        dir,
      ],
      ' ',
    ),
  );
  return joined(texts, '; ');
}

export function scoutedSection(scene: Scene): Section | undefined {
  const seen = scene.state.frames['m.field'];
  if (!seen?.prep || !scene.match || !isBetweenBattles(scene.match)) return undefined;
  const coming = (seen.nextEnemies ?? []).map(({ enemyKey, count }) => `${count} ${label(scene.data, enemyKey)}`);
  return section({
    [boardOwner(scene, seen.fieldId)]: {
      text: unitsText(scene, seen.units) || 'nothing',
      data: seen.units ?? [],
    },
    effects: joined((seen.effects ?? []).map(({ name, id }) => name ?? id)) || undefined,
    enemies: joined(coming) || undefined,
  });
}

/** The latest round's battles, as simulated here. */
export function reportSection(scene: Scene): Section | undefined {
  const reports = scene.state.reports.filter(({ round }) => round >= (scene.match?.round ?? 0) - 1);
  return unlessEmpty(reports.map((report) => ({ key: report.kind, text: reportText(scene, report), data: report })));
}

function reportText({ data }: Scene, report: BattleReport): string {
  const { round, reason, seconds, killed, total } = report;
  const named = (id: string) => label(data, id);
  const listed = (title: string, text: string) => text && `${title} ${text}`;
  const units = report.units.map(({ uid, id, dealt, taken, healed, fellAt }) =>
    joined(
      [
        `${uid} ${named(id)} dealt ${dealt}`,
        taken && `took ${taken}`,
        healed && `healed ${healed}`,
        fellAt !== undefined && `fell at ${fellAt}s`,
      ],
      ' ',
    ),
  );
  const summary = [
    `round ${round} ${reason} in ${seconds}s, ${killed}/${total} killed`,
    listed('leaked', amounts(report.leaks, named)),
    listed('layers', amounts(report.layers, named)),
    listed('damage', amounts(report.damage)),
  ];
  return joined([joined(summary, '; '), joined(units)], '\n');
}
