// Generated from plugin.json by `gamehost pack`.

export type Call =
  | { action: 'start'; args: StartArgs }
  | { action: 'join'; args: JoinArgs }
  | { action: 'play'; args: PlayArgs }
  | { action: 'pass'; args: PassArgs }
  | { action: 'resign'; args: ResignArgs };

export interface Settings {
/**
 * The full path of the gnugo program. Default: found on PATH or in /usr/games.
 */
engine?: string
}

export interface StartArgs {
size?: number
/**
 * Yours.
 */
color?: ("black" | "white")
/**
 * The engine's strength.
 */
level?: number
/**
 * Stones that black starts with.
 */
handicap?: number
/**
 * Points for white: 6.5, or 0.5 with a handicap.
 */
komi?: number
/**
 * Steers the engine's choice among equal moves.
 */
seed?: number
/**
 * Default: engine. With seat, the next seat to join is the opponent.
 */
opponent?: ("engine" | "seat")
/**
 * Seconds for each move against a seat. Who takes longer loses.
 */
clock?: number
}

export interface JoinArgs {

}

export interface PlayArgs {
/**
 * A column letter (there is no I) and a row, such as D4.
 */
at: string
}

export interface PassArgs {

}

export interface ResignArgs {

}
