import type { GameFault } from './player.ts';

/** What a link of the type `godot` takes and gives. docs/games/godot.md describes it. */

/** For `link.open({options})`. */
export interface GodotOptions {
  /** The full path of the folder that holds project.godot, or of that file. */
  project?: string;
  /** The full path or the name of Godot. Default: looked for. */
  program?: string;
  /** Played instead of the main scene, such as `res://levels/two.tscn`. */
  scene?: string;
  /** `auto` opens a window, which pictures need, if there is a display. */
  display?: 'auto' | 'window' | 'headless';
  /** The first match's. Default: random. */
  seed?: number;
  /** How long one frame may take. Default 10. */
  hangSeconds?: number;
  /** The imported copy is not kept for the next time, as when the doctor is asking. */
  leaveNothing?: boolean;
}

/** A control or an actor by its id, or a place on the screen. Default: where the mouse is. */
interface Aim {
  target?: string;
  x?: number;
  y?: number;
}

/** What a player does. `frames` is 1 by default, and a second has 60. */
export type GodotMove = { frames?: number } & (
  | { op: 'advance' }
  | { op: 'press'; actions?: string[]; keys?: string[] }
  | ({ op: 'click'; button?: string; double?: boolean; to_x?: number; to_y?: number } & Aim)
  | ({ op: 'point'; dx?: number; dy?: number } & Aim)
  | { op: 'type'; text: string; target?: string }
  | { op: 'slide'; target: string; value: number }
  | { op: 'call'; name: string; args?: object }
);

export type GodotRequest = GodotMove | { op: 'hello' | 'look' | 'screenshot' } | { op: 'restart'; seed?: number };

/** Any reply. With `error`, the request was not carried out. */
export interface GodotReply {
  error?: { code: string; message: string };
}

export interface GodotHello extends GodotReply {
  version: string;
  program: string;
  title: string;
  /** There is a window, so `screenshot` works. */
  pictures: boolean;
}

export interface GodotControl {
  id: string;
  kind: 'button' | 'menu' | 'item' | 'field' | 'slider' | 'scroll' | 'area';
  text?: string;
  /** The name of its image, if it has no text. */
  picture?: string;
  value?: string | number | boolean;
  min?: number;
  max?: number;
  disabled: boolean;
  /** x, y, width and height on the screen. */
  box: number[];
}

export interface GodotActor {
  id: string;
  /** In the world: x and y, and in 3D also z. */
  at: number[];
  velocity?: number[];
  screen?: number[];
  clickable?: boolean;
  /** Its sprite's animation or file, unless the id says as much. */
  picture?: string;
  /** The ids of the texts that it carries. */
  words?: string[];
}

/** Rows of text, of which `first` is the top left cell. */
export type GodotMap = { name: string; first: number[]; rows: string[] } & (
  | { kind: 'solid' | 'tiles'; at: number[]; cell: number[] }
  | { kind: 'heights'; level: number }
);

/** The reply to `look`. */
export interface GodotSight extends GodotReply {
  /** Different for each start of the game. */
  run: string;
  seed: number;
  frame: number;
  scene: string;
  paused: boolean;
  screen: number[];
  camera: { from?: number[]; to?: number[]; at?: number[]; facing?: number[] };
  /** The project's input actions, with those of Godot's own that its scripts name. */
  inputs: string[];
  /** The keys that its scripts name. */
  keys: string[];
  /** Its scripts read typed letters themselves. */
  readsLetters: boolean;
  texts: { id: string; text: string }[];
  controls: GodotControl[];
  actors: GodotActor[];
  /** How many more texts, controls, actors and solids are in view. */
  unlisted: number;
  /** Unless it is 0, the tree has more nodes than this, and the rest were not looked at. */
  cutAfter: number;
  terrain: GodotMap[];
  solids: { id: string; from: number[]; to: number[] }[];
  /** From the game's `_gamehost_state` and `_gamehost_actions`. */
  state: Record<string, unknown>;
  actions: Record<string, unknown>;
  /** Since the last look. Pass each to `ctx.fault`. */
  faults: GameFault[];
}
