// Generated from plugin.json by `gamehost pack`.

export type Call =
  | { action: 'press'; args: PressArgs }
  | { action: 'hold'; args: HoldArgs }
  | { action: 'release'; args: ReleaseArgs }
  | { action: 'click'; args: ClickArgs }
  | { action: 'move'; args: MoveArgs }
  | { action: 'drag'; args: DragArgs }
  | { action: 'type'; args: TypeArgs }
  | { action: 'scroll'; args: ScrollArgs }
  | { action: 'advance'; args: AdvanceArgs }
  | { action: 'restart'; args: RestartArgs };

export interface Settings {
/**
 * The game's folder, or the page in it.
 */
root?: string
/**
 * The game's address. With root, the page in that folder.
 */
url?: string
/**
 * Further origins that the page may reach, or * for all.
 */
origins: string[]
/**
 * The game's keys, to list as legal instead of the usual ones. Any other can still be pressed.
 */
keys?: string[]
/**
 * The seed of the first game. Default: drawn.
 */
seed?: number
/**
 * Play in a window that a person can watch.
 */
window: boolean
/**
 * Of the page, in pixels.
 */
width: number
/**
 * Of the page, in pixels.
 */
height: number
/**
 * The full path of Chrome, Edge or Chromium. Default: the one that is found.
 */
browser?: string
/**
 * False turns off the browser's own sandbox, for a container in which it cannot start.
 */
sandbox: boolean
/**
 * A page that does not answer for this long has hung.
 */
hang_seconds: number
}

export interface PressArgs {
/**
 * Such as ArrowUp, Space, Enter or a. Shift+a is both at once.
 */
key: string
/**
 * How long it is held. Default 3.
 */
frames?: number
}

export interface HoldArgs {
/**
 * Such as ArrowUp, Space, Enter or a. Shift+a is both at once.
 */
key: string
/**
 * Frames that pass afterwards. Default 3.
 */
frames?: number
}

export interface ReleaseArgs {
/**
 * Such as ArrowUp, Space, Enter or a. Shift+a is both at once.
 */
key?: string
/**
 * Frames that pass afterwards. Default 3.
 */
frames?: number
}

export interface ClickArgs {
/**
 * A row's key or text, or a cell such as r2c3.
 */
target?: string
x?: number
y?: number
button?: ("left" | "right")
/**
 * 2 is a double click.
 */
count?: number
/**
 * Frames that pass afterwards. Default 3.
 */
frames?: number
}

export interface MoveArgs {
/**
 * A row's key or text, or a cell such as r2c3.
 */
target?: string
x?: number
y?: number
/**
 * Frames that pass afterwards. Default 3.
 */
frames?: number
}

export interface DragArgs {
from: string
to: string
/**
 * How long it takes. Default 10.
 */
frames?: number
}

export interface TypeArgs {
text: string
/**
 * A row's key or text, or a cell such as r2c3.
 */
target?: string
x?: number
y?: number
/**
 * Frames that pass afterwards. Default 3.
 */
frames?: number
}

export interface ScrollArgs {
down?: number
right?: number
/**
 * A row's key or text, or a cell such as r2c3.
 */
target?: string
x?: number
y?: number
/**
 * Frames that pass afterwards. Default 3.
 */
frames?: number
}

export interface AdvanceArgs {
/**
 * Default 60.
 */
frames?: number
}

export interface RestartArgs {
seed?: number
}
