// Generated from plugin.json by `gamehost pack`.

export type Call =
  | { action: 'move'; args: MoveArgs }
  | { action: 'run'; args: RunArgs }
  | { action: 'travel'; args: TravelArgs }
  | { action: 'search'; args: SearchArgs }
  | { action: 'stairs'; args: StairsArgs }
  | { action: 'pick_up'; args: PickUpArgs }
  | { action: 'look'; args: LookArgs }
  | { action: 'use'; args: UseArgs }
  | { action: 'aim'; args: AimArgs }
  | { action: 'command'; args: CommandArgs }
  | { action: 'answer'; args: AnswerArgs }
  | { action: 'choose'; args: ChooseArgs }
  | { action: 'cancel'; args: CancelArgs }
  | { action: 'keys'; args: KeysArgs }
  | { action: 'quit'; args: QuitArgs }
  | { action: 'restart'; args: RestartArgs };

export interface Settings {
/**
 * The full path of NetHack. Default: found on PATH or in /usr/games.
 */
program?: string
/**
 * The full path of the folder that holds NetHack's file nhdat. Default: the usual places.
 */
data?: string
/**
 * The hero's role.
 */
role: ("archeologist" | "barbarian" | "caveman" | "healer" | "knight" | "monk" | "priest" | "ranger" | "rogue" | "samurai" | "tourist" | "valkyrie" | "wizard" | "random")
/**
 * The hero's race. One that does not suit the role is replaced.
 */
race: ("human" | "elf" | "dwarf" | "gnome" | "orc" | "random")
}

export interface MoveArgs {
to: ("n" | "ne" | "e" | "se" | "s" | "sw" | "w" | "nw")
}

export interface RunArgs {
to: ("n" | "ne" | "e" | "se" | "s" | "sw" | "w" | "nw")
}

export interface TravelArgs {
x: number
y: number
}

export interface SearchArgs {
turns?: number
}

export interface StairsArgs {
to: ("up" | "down")
}

export interface PickUpArgs {

}

export interface LookArgs {

}

export interface UseArgs {
verb: ("eat" | "drink" | "read" | "wield" | "wear" | "take_off" | "put_on" | "remove" | "apply" | "drop" | "quiver" | "throw" | "zap")
/**
 * Its letter in the inventory.
 */
item?: string
/**
 * Where to throw, zap or apply it.
 */
to?: ("n" | "ne" | "e" | "se" | "s" | "sw" | "w" | "nw" | "up" | "down" | "self")
}

export interface AimArgs {
verb: ("fight" | "kick" | "open" | "close" | "fire" | "chat" | "untrap")
to: ("n" | "ne" | "e" | "se" | "s" | "sw" | "w" | "nw")
}

export interface CommandArgs {
name: ("pray" | "pay" | "loot" | "cast" | "engrave" | "enhance" | "dip" | "offer" | "sit" | "force" | "rub" | "invoke" | "turn" | "wipe" | "attributes" | "known" | "overview")
}

export interface AnswerArgs {
text: string
}

export interface ChooseArgs {
letters?: string
/**
 * Turn the page instead of confirming.
 */
more?: boolean
}

export interface CancelArgs {

}

export interface KeysArgs {
text: string
}

export interface QuitArgs {

}

export interface RestartArgs {

}
