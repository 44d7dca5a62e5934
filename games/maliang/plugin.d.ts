// Generated from plugin.json by `gamehost pack`.

export type Call =
  | { action: 'talk'; args: TalkArgs }
  | { action: 'say'; args: SayArgs }
  | { action: 'press'; args: PressArgs }
  | { action: 'confirm'; args: ConfirmArgs }
  | { action: 'phone'; args: PhoneArgs }
  | { action: 'walk'; args: WalkArgs }
  | { action: 'enter'; args: EnterArgs }
  | { action: 'pickup'; args: PickupArgs }
  | { action: 'reset_budget'; args: ResetBudgetArgs };

export interface Settings {
/**
 * Where the game listens
 */
host: string
/**
 * The game's debug port
 */
port: number
/**
 * The backend that a launched game uses. Without one the game would use its makers' production service
 */
api_base?: string
/**
 * How long the game may take to answer a read
 */
reply_seconds: number
/**
 * The longer side of a screenshot; 0 for full size
 */
screenshot_px: number
}

export interface TalkArgs {
/**
 * A name from the legal list
 */
who: string
}

export interface SayArgs {
text: string
}

export interface PressArgs {
/**
 * A label from the legal list
 */
button: string
}

export interface ConfirmArgs {
choice: ("accept" | "replay" | "retry")
}

export interface PhoneArgs {
op: ("open" | "close")
}

export interface WalkArgs {
to: string
}

export interface EnterArgs {
scene: string
}

export interface PickupArgs {
/**
 * x,y
 */
tile: string
}

export interface ResetBudgetArgs {

}
