// Generated from plugin.json by `gamehost pack`.

export type Call =
  | { action: 'room_create'; args: RoomCreateArgs }
  | { action: 'room_join'; args: RoomJoinArgs }
  | { action: 'room_spectate'; args: RoomSpectateArgs }
  | { action: 'room_leave'; args: RoomLeaveArgs }
  | { action: 'room_ready'; args: RoomReadyArgs }
  | { action: 'room_start'; args: RoomStartArgs }
  | { action: 'room_set_difficulty'; args: RoomSetDifficultyArgs }
  | { action: 'room_set_mode'; args: RoomSetModeArgs }
  | { action: 'room_set_ai_picks_last'; args: RoomSetAiPicksLastArgs }
  | { action: 'room_add_bot'; args: RoomAddBotArgs }
  | { action: 'room_remove_bot'; args: RoomRemoveBotArgs }
  | { action: 'room_kick'; args: RoomKickArgs }
  | { action: 'room_remove_spectator'; args: RoomRemoveSpectatorArgs }
  | { action: 'room_reroll_setup'; args: RoomRerollSetupArgs }
  | { action: 'room_cancel_reroll'; args: RoomCancelRerollArgs }
  | { action: 'room_loadout'; args: RoomLoadoutArgs }
  | { action: 'room_ownership'; args: RoomOwnershipArgs }
  | { action: 'room_diy'; args: RoomDiyArgs }
  | { action: 'room_skins'; args: RoomSkinsArgs }
  | { action: 'room_set_plugins'; args: RoomSetPluginsArgs }
  | { action: 'room_content_ready'; args: RoomContentReadyArgs }
  | { action: 'room_consent'; args: RoomConsentArgs }
  | { action: 'info_ready'; args: InfoReadyArgs }
  | { action: 'reroll_vote'; args: RerollVoteArgs }
  | { action: 'bond_group'; args: BondGroupArgs }
  | { action: 'band'; args: BandArgs }
  | { action: 'band_skip'; args: BandSkipArgs }
  | { action: 'band_focus'; args: BandFocusArgs }
  | { action: 'diy_bring'; args: DiyBringArgs }
  | { action: 'choice'; args: ChoiceArgs }
  | { action: 'buy'; args: BuyArgs }
  | { action: 'refresh'; args: RefreshArgs }
  | { action: 'freeze'; args: FreezeArgs }
  | { action: 'level_up'; args: LevelUpArgs }
  | { action: 'sell'; args: SellArgs }
  | { action: 'move'; args: MoveArgs }
  | { action: 'bench'; args: BenchArgs }
  | { action: 'arrange'; args: ArrangeArgs }
  | { action: 'equip'; args: EquipArgs }
  | { action: 'art'; args: ArtArgs }
  | { action: 'destroy'; args: DestroyArgs }
  | { action: 'unequip'; args: UnequipArgs }
  | { action: 'reward'; args: RewardArgs }
  | { action: 'ready'; args: ReadyArgs }
  | { action: 'unit_stats'; args: UnitStatsArgs }
  | { action: 'watch'; args: WatchArgs }
  | { action: 'emote'; args: EmoteArgs }
  | { action: 'autoplay'; args: AutoplayArgs }
  | { action: 'pause'; args: PauseArgs }
  | { action: 'offer'; args: OfferArgs }
  | { action: 'offer_refresh'; args: OfferRefreshArgs }
  | { action: 'leave'; args: LeaveArgs }
  | { action: 'test'; args: TestArgs }
  | { action: 'send'; args: SendArgs };

export interface Settings {
/**
 * The game's WebSocket
 */
url: string
/**
 * The game's site, if it is not where url points
 */
http_url?: string
/**
 * The name that other players see, of up to 12 characters
 */
name?: string
/**
 * The user name, for a site behind a login
 */
user?: string
/**
 * Its password
 */
password?: string
/**
 * A login cookie as name=value, instead of user and password
 */
cookie?: string
/**
 * Servers whose battle simulator may be downloaded and run, such as https://game.example
 */
trusted_servers: string[]
/**
 * true trusts whichever server url names; false never simulates a battle
 */
local_battle?: boolean
/**
 * A local install of the server's version, to take the simulator from
 */
sim_root?: string
/**
 * auto runs battles in real time, and at once in a training room
 */
battle_mode: ("auto" | "realtime" | "fast")
/**
 * The game's data folder, to read instead of the server's
 */
data_dir?: string
/**
 * Where data and simulators are kept, instead of the home folder
 */
cache_dir?: string
}

export interface RoomCreateArgs {
mode: ("solo" | "coop")
difficulty: ("FUNNY" | "NORMAL" | "HARD" | "ABYSS")
/**
 * Ask for a training room, which only some servers have.
 */
train?: boolean
/**
 * A test room, in which cheats work.
 */
test?: boolean
}

export interface RoomJoinArgs {
code: string
/**
 * Needed to enter a test room.
 */
testAck?: boolean
}

export interface RoomSpectateArgs {
code: string
/**
 * Needed to enter a test room.
 */
testAck?: boolean
}

export interface RoomLeaveArgs {

}

export interface RoomReadyArgs {
ready: boolean
}

export interface RoomStartArgs {

}

export interface RoomSetDifficultyArgs {
difficulty: ("FUNNY" | "NORMAL" | "HARD" | "ABYSS")
}

export interface RoomSetModeArgs {
modeId: string
}

export interface RoomSetAiPicksLastArgs {
on: boolean
}

export interface RoomAddBotArgs {

}

export interface RoomRemoveBotArgs {
seat: number
}

export interface RoomKickArgs {
seat: number
}

export interface RoomRemoveSpectatorArgs {
playerId: string
}

export interface RoomRerollSetupArgs {

}

export interface RoomCancelRerollArgs {

}

export interface RoomLoadoutArgs {
/**
 * By operator id; module may be "none".
 */
entries: {
[k: string]: {
skill?: number
module?: string
}
}
/**
 * By character id.
 */
ops?: {
[k: string]: {
potential?: number
cultivate?: number
}
}
}

export interface RoomOwnershipArgs {
/**
 * @maxItems 160
 */
notOwned: string[]
}

export interface RoomDiyArgs {
/**
 * By slot id; null empties a slot.
 */
picks: {
[k: string]: ({
charId: string
skillIndex?: number
uniEquipId?: string
} | null)
}
}

export interface RoomSkinsArgs {
/**
 * Skin id by character id.
 */
skins: {
[k: string]: string
}
}

export interface RoomSetPluginsArgs {
/**
 * @maxItems 32
 */
plugins: {
id: string
settings?: {
[k: string]: (string | number | boolean)
}
}[]
}

export interface RoomContentReadyArgs {
/**
 * False reports that you cannot.
 */
ok?: boolean
}

export interface RoomConsentArgs {
accept: boolean
}

export interface InfoReadyArgs {

}

export interface RerollVoteArgs {
agree: boolean
}

export interface BondGroupArgs {
idx: number
}

export interface BandArgs {
bandId: string
}

export interface BandSkipArgs {

}

export interface BandFocusArgs {
bandId?: string
}

export interface DiyBringArgs {
/**
 * @maxItems 12
 */
slots: string[]
}

export interface ChoiceArgs {
idx: number
}

export interface BuyArgs {
slot: number
}

export interface RefreshArgs {

}

export interface FreezeArgs {
on: boolean
}

export interface LevelUpArgs {

}

export interface SellArgs {
uid: number
}

export interface MoveArgs {
uid: number
row: number
col: number
/**
 * Default RIGHT. UP is row + 1.
 */
dir?: ("UP" | "RIGHT" | "DOWN" | "LEFT")
}

export interface BenchArgs {
uid: number
/**
 * The hand slot. Default: a free one. An operator that is there swaps.
 */
idx?: number
}

export interface ArrangeArgs {
uid: number
/**
 * The hand slot.
 */
idx: number
}

export interface EquipArgs {
itemUid: number
targetUid: number
/**
 * The worn item to destroy; needed when both slots are full.
 */
replaceUid?: number
}

export interface ArtArgs {
itemUid: number
row: number
col: number
/**
 * Default RIGHT. UP is row + 1.
 */
dir?: ("UP" | "RIGHT" | "DOWN" | "LEFT")
}

export interface DestroyArgs {
uid: number
}

export interface UnequipArgs {
itemUid: number
}

export interface RewardArgs {
idx: number
}

export interface ReadyArgs {
ready: boolean
}

export interface UnitStatsArgs {

}

export interface WatchArgs {
fieldId: string
/**
 * Whom to follow on a shared field.
 */
playerId?: string
}

export interface EmoteArgs {
id: string
}

export interface AutoplayArgs {
on: boolean
}

export interface PauseArgs {
on: boolean
}

export interface OfferArgs {
offerId: string
pluginId: string
seq: number
idx: number
cardId?: string
}

export interface OfferRefreshArgs {
offerId: string
pluginId: string
seq: number
idx: number
cardId?: string
}

export interface LeaveArgs {

}

export interface TestArgs {
cmd: string
args?: {
[k: string]: unknown
}
}

export interface SendArgs {
/**
 * Its `t`.
 */
type: string
fields?: {
[k: string]: unknown
}
}
