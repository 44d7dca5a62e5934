// Generated from plugin.json by `gamehost pack`.

export type Call =
  | { action: 'saves'; args: SavesArgs }
  | { action: 'load'; args: LoadArgs }
  | { action: 'snapshot'; args: SnapshotArgs }
  | { action: 'inspect'; args: InspectArgs }
  | { action: 'screenshot'; args: ScreenshotArgs }
  | { action: 'shop'; args: ShopArgs }
  | { action: 'recipes'; args: RecipesArgs }
  | { action: 'move'; args: MoveArgs }
  | { action: 'select'; args: SelectArgs }
  | { action: 'use'; args: UseArgs }
  | { action: 'interact'; args: InteractArgs }
  | { action: 'menu'; args: MenuArgs }
  | { action: 'closemenu'; args: ClosemenuArgs }
  | { action: 'pause'; args: PauseArgs }
  | { action: 'mode'; args: ModeArgs }
  | { action: 'wait'; args: WaitArgs }
  | { action: 'buy'; args: BuyArgs }
  | { action: 'ship'; args: ShipArgs }
  | { action: 'container'; args: ContainerArgs }
  | { action: 'craft'; args: CraftArgs }
  | { action: 'place'; args: PlaceArgs }
  | { action: 'eat'; args: EatArgs }
  | { action: 'equip'; args: EquipArgs }
  | { action: 'fish'; args: FishArgs }
  | { action: 'combat'; args: CombatArgs };

export interface Settings {
/**
 * The Port in the mod's config.json
 */
port: number
/**
 * The folder of the mod's credentials.json, as an absolute path
 */
data_dir?: string
/**
 * The game's folder, if Steam does not list it
 */
game_dir?: string
/**
 * step pauses the game after each action; realtime lets it run. The action mode changes it
 */
mode: ("step" | "realtime")
/**
 * How many tiles the view reaches in each direction
 */
radius: number
}

export interface SavesArgs {

}

export interface LoadArgs {
saveId: string
}

export interface SnapshotArgs {
radius?: number
}

export interface InspectArgs {
/**
 * x,y or a name from things
 */
target: string
}

export interface ScreenshotArgs {

}

export interface ShopArgs {

}

export interface RecipesArgs {

}

export interface MoveArgs {
x?: number
y?: number
/**
 * x,y or a name from things or exits
 */
near?: string
}

export interface SelectArgs {
slot: number
}

export interface UseArgs {
/**
 * x,y or a name from things
 */
target: string
}

export interface InteractArgs {
/**
 * x,y or a name from things
 */
target: string
}

export interface MenuArgs {
/**
 * An option, as legal lists it
 */
target: string
}

export interface ClosemenuArgs {

}

export interface PauseArgs {

}

export interface ModeArgs {
mode: ("step" | "realtime")
}

export interface WaitArgs {
milliseconds?: number
}

export interface BuyArgs {
/**
 * Such as (O)472
 */
itemId: string
count: number
}

export interface ShipArgs {
slot: number
count: number
/**
 * Default: the nearest bin
 */
target?: string
}

export interface ContainerArgs {
/**
 * x,y or a name from things
 */
target: string
operation: ("list" | "deposit" | "withdraw")
slot?: number
count?: number
}

export interface CraftArgs {
recipe: string
count: number
}

export interface PlaceArgs {
/**
 * x,y or a name from things
 */
target: string
slot: number
}

export interface EatArgs {
slot: number
}

export interface EquipArgs {
slot: number
kind: ("hat" | "boots" | "leftRing" | "rightRing" | "pants" | "shirt")
operation?: ("equip" | "unequip")
}

export interface FishArgs {
/**
 * x,y; default: the water ahead
 */
target?: string
milliseconds?: number
}

export interface CombatArgs {
/**
 * x,y or a name from things
 */
target: string
milliseconds?: number
minHealth?: number
}
