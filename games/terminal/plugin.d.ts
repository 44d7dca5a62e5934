// Generated from plugin.json by `gamehost pack`.

export type Call =
  | { action: 'keys'; args: KeysArgs }
  | { action: 'advance'; args: AdvanceArgs }
  | { action: 'restart'; args: RestartArgs };

export interface Settings {
/**
 * The game's program and its arguments. No shell is involved.
 */
command?: string[]
/**
 * The game's working folder. Default: one that the pack keeps.
 */
folder?: string
/**
 * Further variables for the game, each as NAME=value.
 */
env: string[]
/**
 * The screen's width.
 */
columns: number
/**
 * The screen's height.
 */
rows: number
/**
 * Show the screen's rows, or the lines as they are printed.
 */
layout: ("auto" | "screen" | "lines")
/**
 * auto lists highlights, and colours that tell equal texts apart.
 */
colours: ("auto" | "all" | "none")
/**
 * For a real-time game: suspend it between actions. Not on Windows.
 */
hold: boolean
/**
 * Where the system cannot say that the game waits for a key, this much silence does.
 */
quiet_ms: number
/**
 * Exit codes besides 0 with which the game ends normally, so that they are no fault.
 */
normal_exits: string[]
}

export interface KeysArgs {
/**
 * Such as go north<Enter>. Keys: <Enter> <Esc> <Space> <Tab> <Backspace> <Up> <Down> <Left> <Right> <F1> <C-x> and the like.
 */
text: string
}

export interface AdvanceArgs {
ms?: number
}

export interface RestartArgs {

}
