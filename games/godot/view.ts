import {
  section,
  sectionOf,
  type GodotActor,
  type GodotControl,
  type GodotMap,
  type Row,
  type Section,
  type View,
} from 'gamehost/pack';
import { legalOf } from './actions.ts';
import type { Sight } from './types.ts';

const RESULTS = ['won', 'lost', 'drawn', 'ended'] as const;

const listed = (rows: Row[]): Section | undefined => (rows.length > 0 ? { rows } : undefined);

function controlRow({ id, box, ...control }: GodotControl): Row {
  const { kind, text, picture, value, min, max, disabled } = control;
  const state =
    typeof value === 'boolean'
      ? value
        ? 'on'
        : kind === 'button' && 'off'
      : value !== undefined && `= ${JSON.stringify(value)}`;
  const [x = 0, y = 0, width = 0, height = 0] = box;
  const place = (kind === 'area' || (kind === 'button' && !text)) && `at ${x},${y} size ${width}x${height}`;
  const words = [
    kind,
    text && JSON.stringify(text),
    picture && `(${picture})`,
    state,
    max !== undefined && `(${min} to ${max})`,
    place,
    disabled && 'disabled',
  ];
  return { key: id, text: words.filter(Boolean).join(' '), data: { ...control, x, y, width, height } };
}

function actorRow({ id, at, velocity, screen, clickable, picture, words }: GodotActor): Row {
  const [x, y, z] = at;
  const [vx, vy, vz] = velocity ?? at.map(() => 0);
  return {
    key: id,
    text: [
      at.join(),
      velocity && `moving ${velocity.join()}`,
      picture && `(${picture})`,
      words && `shows ${words.join()}`,
      clickable && 'clickable',
    ]
      .filter(Boolean)
      .join(' '),
    data: { x, y, z, vx, vy, vz, picture, screen_x: screen?.[0], screen_y: screen?.[1] },
  };
}

function mapRow(map: GodotMap, at: number, all: GodotMap[]): Row {
  const heading =
    map.kind === 'heights'
      ? `top left is x,z ${map.first.join()}; heights from y ${map.level}`
      : `cells of ${map.cell.join('x')}; top left is cell ${map.first.join()}, centred at ${map.at.join()}`;
  const key = all.findIndex(({ name }) => name === map.name) === at ? map.name : `${map.name}_${at + 1}`;
  return { key, text: [heading, ...map.rows].join('\n'), data: map };
}

const LEGENDS = {
  solid: 'Tiles: # is solid, and . is not.',
  tiles: 'Tiles: each letter is one kind of tile, and . is none.',
  heights:
    'Ground around the player, a metre a cell, x to the right and z down: 0 is level, 1 and 2 are higher, # is a wall, a to i are 1 to 9 lower, and . is nothing.',
};

function cameraText({ from, to, at, facing }: Sight['camera']): string | undefined {
  if (at) return `at ${at.join()} facing ${facing?.join()}`;
  return from && `shows ${from.join()} to ${to?.join()}`;
}

export function view(sight: Sight): View {
  const { run, seed, frame, state, camera } = sight;
  const result = RESULTS.find((each) => each === state.result);
  const solids = sight.solids.map(({ id, from, to }) => ({
    key: id,
    text: `solid ${from.join()} to ${to.join()}`,
    data: { from, to },
  }));
  const { legal, ...offers } = legalOf(sight);
  return {
    status: result ? 'over' : 'turn',
    basis: [run, frame],
    sections: {
      game: section({
        scene: sight.scene.replace('res://', ''),
        frame,
        screen: { text: sight.screen.join('x'), data: { width: sight.screen[0], height: sight.screen[1] } },
        camera: { text: cameraText(camera), data: camera },
        paused: sight.paused || { data: false },
        unlisted: sight.unlisted || undefined,
        cut: sight.cutAfter ? `This view leaves out all after the first ${sight.cutAfter} nodes.` : undefined,
      }),
      state: Object.keys(state).length > 0 ? sectionOf(state) : undefined,
      texts: listed(sight.texts.map(({ id, text }) => ({ key: id, text }))),
      controls: listed(sight.controls.map(controlRow)),
      actors: listed(sight.actors.map(actorRow)),
      terrain: listed([...sight.terrain.map(mapRow), ...solids]),
    },
    legal: result ? legal.filter(({ action }) => action === 'restart') : legal,
    ...offers,
    definitions: Object.fromEntries(sight.terrain.map(({ kind }) => [`${kind} map`, LEGENDS[kind]])),
    match: {
      id: run,
      seed,
      start: { action: 'restart', args: { seed } },
      result,
      score: typeof state.score === 'number' ? state.score : undefined,
    },
    paused: 'time stands still until you act. The action advance lets frames pass.',
  };
}
