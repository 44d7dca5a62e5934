// Generated from plugin.json by `gamehost pack`.

export type Call =
  | { action: 'play_card'; args: PlayCardArgs }
  | { action: 'end_turn'; args: EndTurnArgs }
  | { action: 'use_potion'; args: UsePotionArgs }
  | { action: 'discard_potion'; args: DiscardPotionArgs }
  | { action: 'combat_select_card'; args: CombatSelectCardArgs }
  | { action: 'combat_confirm_selection'; args: CombatConfirmSelectionArgs }
  | { action: 'claim_reward'; args: ClaimRewardArgs }
  | { action: 'select_card_reward'; args: SelectCardRewardArgs }
  | { action: 'skip_card_reward'; args: SkipCardRewardArgs }
  | { action: 'proceed'; args: ProceedArgs }
  | { action: 'choose_map_node'; args: ChooseMapNodeArgs }
  | { action: 'choose_event_option'; args: ChooseEventOptionArgs }
  | { action: 'advance_dialogue'; args: AdvanceDialogueArgs }
  | { action: 'choose_rest_option'; args: ChooseRestOptionArgs }
  | { action: 'shop_purchase'; args: ShopPurchaseArgs }
  | { action: 'claim_treasure_relic'; args: ClaimTreasureRelicArgs }
  | { action: 'select_card'; args: SelectCardArgs }
  | { action: 'confirm_selection'; args: ConfirmSelectionArgs }
  | { action: 'cancel_selection'; args: CancelSelectionArgs }
  | { action: 'select_bundle'; args: SelectBundleArgs }
  | { action: 'confirm_bundle_selection'; args: ConfirmBundleSelectionArgs }
  | { action: 'cancel_bundle_selection'; args: CancelBundleSelectionArgs }
  | { action: 'select_relic'; args: SelectRelicArgs }
  | { action: 'skip_relic_selection'; args: SkipRelicSelectionArgs }
  | { action: 'crystal_sphere_set_tool'; args: CrystalSphereSetToolArgs }
  | { action: 'crystal_sphere_click_cell'; args: CrystalSphereClickCellArgs }
  | { action: 'crystal_sphere_proceed'; args: CrystalSphereProceedArgs }
  | { action: 'menu_select'; args: MenuSelectArgs }
  | { action: 'run_id'; args: RunIdArgs };

export interface Settings {
/**
 * The mod's address
 */
url: string
/**
 * The game's folder, if Steam's libraries do not hold it
 */
game_dir?: string
/**
 * How long the game must hold still to count as at rest, where the mod does not say so itself
 */
quiet_ms: number
/**
 * How long a state that looks unfinished, such as a short hand, must hold still before it is believed
 */
patience_ms: number
/**
 * The HTTP endpoint to which the battle flow hands ordinary turns. Without it the flow is off
 */
decider_url?: string
/**
 * The model named in requests to the decider
 */
decider_model: string
/**
 * The decider's bearer key
 */
decider_key?: string
/**
 * The key for a decider at api.typesafe.ai, sent to no other
 */
typesafe_key?: string
/**
 * Below this confidence the decider's choice is handed back instead of played
 */
min_confidence: number
/**
 * The input tokens that one run of the battle flow may spend
 */
decider_tokens: number
}

export interface PlayCardArgs {
/**
 * Its id as listed, such as BASH or BASH+
 */
card: string
/**
 * The enemy's number. May be left out when there is one enemy
 */
target?: string
}

export interface EndTurnArgs {

}

export interface UsePotionArgs {
/**
 * Its slot in the belt
 */
slot: number
/**
 * The enemy's number. May be left out when there is one enemy
 */
target?: string
}

export interface DiscardPotionArgs {
/**
 * Its slot in the belt
 */
slot: number
}

export interface CombatSelectCardArgs {
/**
 * Its id as listed, such as BASH or BASH+
 */
card: string
}

export interface CombatConfirmSelectionArgs {

}

export interface ClaimRewardArgs {
/**
 * As listed: gold, card, relic or a potion's id
 */
reward: string
}

export interface SelectCardRewardArgs {
/**
 * Its id as listed, such as BASH or BASH+
 */
card: string
}

export interface SkipCardRewardArgs {

}

export interface ProceedArgs {

}

export interface ChooseMapNodeArgs {
/**
 * The room's column
 */
col: number
}

export interface ChooseEventOptionArgs {
/**
 * Its title as listed
 */
option: string
}

export interface AdvanceDialogueArgs {

}

export interface ChooseRestOptionArgs {
/**
 * Its id, such as HEAL or SMITH
 */
option: string
}

export interface ShopPurchaseArgs {
/**
 * Its id as listed, or card_removal
 */
item: string
}

export interface ClaimTreasureRelicArgs {
/**
 * Its id as listed
 */
relic: string
}

export interface SelectCardArgs {
/**
 * Its id as listed, such as BASH or BASH+
 */
card: string
}

export interface ConfirmSelectionArgs {

}

export interface CancelSelectionArgs {

}

export interface SelectBundleArgs {
/**
 * Its number
 */
bundle: number
}

export interface ConfirmBundleSelectionArgs {

}

export interface CancelBundleSelectionArgs {

}

export interface SelectRelicArgs {
/**
 * Its id as listed
 */
relic: string
}

export interface SkipRelicSelectionArgs {

}

export interface CrystalSphereSetToolArgs {
tool: ("big" | "small")
}

export interface CrystalSphereClickCellArgs {
/**
 * Column, from 0
 */
x: number
/**
 * Row, from 0
 */
y: number
}

export interface CrystalSphereProceedArgs {

}

export interface MenuSelectArgs {
/**
 * As listed
 */
option: string
}

export interface RunIdArgs {

}
