// Generated from plugin.json by `gamehost pack`.

export type Call =
  | { action: 'press'; args: PressArgs }
  | { action: 'click'; args: ClickArgs }
  | { action: 'point'; args: PointArgs }
  | { action: 'type'; args: TypeArgs }
  | { action: 'slide'; args: SlideArgs }
  | { action: 'advance'; args: AdvanceArgs }
  | { action: 'restart'; args: RestartArgs };

export interface Settings {
/**
 * The folder that holds project.godot. It is never written to.
 */
project?: string
/**
 * The full path of Godot 4.5 or later. Default: godot on PATH.
 */
program?: string
/**
 * A scene to play instead of the main one, such as res://levels/two.tscn.
 */
scene?: string
/**
 * Pictures need a window, which auto opens if there is a display.
 */
display: ("auto" | "window" | "headless")
/**
 * The first match's seed. Default: random.
 */
seed?: number
/**
 * A frame that takes longer is a hang, and the game is ended.
 */
hang_seconds: number
}

export interface PressArgs {
/**
 * One of the game's input actions.
 */
action?: string
/**
 * Such as A, Space, Enter, Escape, Left or Ctrl+Z.
 */
key?: string
/**
 * Further input actions or keys, held at the same time.
 * 
 * @maxItems 8
 */
with?: string[]
/**
 * 60 make a second.
 */
frames?: number
}

export interface ClickArgs {
/**
 * An id in the view.
 */
target?: string
x?: number
y?: number
button?: ("left" | "right" | "middle" | "wheel_up" | "wheel_down")
double?: boolean
to_x?: number
to_y?: number
/**
 * 60 make a second.
 */
frames?: number
}

export interface PointArgs {
/**
 * An id in the view.
 */
target?: string
x?: number
y?: number
dx?: number
dy?: number
/**
 * 60 make a second.
 */
frames?: number
}

export interface TypeArgs {
text: string
/**
 * An id in the view.
 */
target?: string
}

export interface SlideArgs {
/**
 * An id in the view.
 */
target: string
value: number
}

export interface AdvanceArgs {
/**
 * 60 make a second.
 */
frames?: number
}

export interface RestartArgs {
/**
 * Default: random.
 */
seed?: number
}
