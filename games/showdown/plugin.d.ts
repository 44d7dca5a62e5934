// Generated from plugin.json by `gamehost pack`.

export type Call =
  | { action: 'start'; args: StartArgs }
  | { action: 'join'; args: JoinArgs }
  | { action: 'move'; args: MoveArgs }
  | { action: 'switch'; args: SwitchArgs }
  | { action: 'forfeit'; args: ForfeitArgs };

export interface Settings {
/**
 * A battle between seats takes the seed that it is given. Whoever gives it can then know both teams.
 */
repeatable?: boolean
}

export interface StartArgs {
/**
 * One seed gives one battle. Left out, it is drawn, and told when the battle is over.
 */
seed?: number
format?: ("gen1randombattle" | "gen2randombattle" | "gen3randombattle" | "gen4randombattle" | "gen5randombattle" | "gen6randombattle" | "gen7randombattle" | "gen8randombattle" | "gen9randombattle")
opponent?: ("smart" | "random" | "seat")
/**
 * Seconds for each decision against a seat. Who takes longer loses.
 */
clock?: number
}

export interface JoinArgs {

}

export interface MoveArgs {
/**
 * The move's id, such as icebeam.
 */
move: string
/**
 * A once-per-battle power to use with it, when one is on offer.
 */
boost?: ("tera" | "mega" | "ultra" | "zmove" | "dynamax")
}

export interface SwitchArgs {
/**
 * Its key in the team section.
 */
to: string
}

export interface ForfeitArgs {

}
