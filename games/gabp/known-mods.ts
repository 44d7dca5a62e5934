import type { Kind } from './types.ts';

/**
 * The tools of two mods by kind, model-labelled from their source: pardeike/RimBridgeServer at 1953c93, and
 * BUTR/Bannerlord.GABS at b44f5cf. `write` is what a player can do in the game. `destructive` loses progress or changes
 * the installation, and `cheat` goes round the game's rules or runs code.
 */
type Labels = Record<string, Partial<Record<Kind, string>>>;

const RIMWORLD: Labels = {
  rimbridge: {
    read: `ping get_operation get_bridge_status list_capabilities get_capability list_operations list_operation_events
      list_logs wait_for_operation wait_for_long_event_idle get_script_reference get_lua_reference`,
    // It can pause the game.
    write: 'wait_for_game_loaded',
    cheat: 'run_script run_lua run_lua_file compile_lua compile_lua_file',
  },
  rimworld: {
    read: `get_game_info dpa_status dpa_snapshot list_debug_action_roots list_debug_action_children search_debug_actions
      get_debug_action list_mods get_mod_configuration_status list_mod_settings_surfaces get_mod_settings
      get_designator_state list_architect_categories list_architect_designators list_zones list_areas get_cell_info
      get_cells_info find_random_cell_near flood_fill_cells get_ui_state list_main_tabs list_inspect_tabs get_ui_layout
      list_languages list_colonists get_selected_pawn_inventory_state get_selection_semantics list_selected_gizmos
      list_messages list_letters list_alerts get_camera_state get_screen_targets get_map_target_info list_saves
      get_context_menu_options`,
    write: `pause_game set_time_speed play_for step_game_ticks select_architect_designator apply_architect_designator
      create_allowed_area select_allowed_area set_zone_target clear_area delete_area delete_zone open_main_tab
      close_main_tab open_inspect_tab click_ui_target scroll_ui_target set_hover_target clear_hover_target press_accept
      press_cancel close_window click_screen_target clear_selection select_pawn deselect_pawn set_draft execute_gizmo
      open_letter dismiss_letter activate_alert jump_camera_to_pawn jump_camera_to_cell move_camera zoom_camera
      set_camera_zoom frame_pawns frame_cell_rect screenshot_cell_rect take_screenshot open_context_menu right_click_cell
      click_cell drag_cell execute_context_menu_option close_context_menu`,
    destructive: `set_mod_enabled reorder_mod update_mod_settings reload_mod_settings open_mod_settings switch_language
      go_to_main_menu save_game load_game load_game_ready dpa_reset dpa_stop dpa_cleanup`,
    cheat: `execute_debug_action set_debug_setting set_colonist_job_logging set_god_mode spawn_thing open_window_by_type
      start_debug_game start_debug_game_ready dpa_patch_methods`,
  },
};

const BANNERLORD: Labels = {
  barter: { read: 'get_state', write: 'accept cancel offer_item' },
  battle: {
    read: 'get_formations get_state',
    write: `order_advance order_charge order_delegate_to_ai order_fallback order_follow_me order_hold order_retreat
      set_fire_order`,
  },
  conversation: { read: 'get_persuasion get_state wait_for_state', write: 'continue select_option start' },
  core: {
    read: `check_blockers get_campaign_time get_game_state get_time_speed list_commands list_saves ping wait_for_save
      wait_for_state`,
    write: 'set_time_speed skip_video',
    destructive: 'load_save new_game save_game',
    cheat: 'run_command set_cheat_mode',
  },
  // These take effect at once, with no vote, price or consent of the other side.
  diplomacy: { cheat: 'change_relation declare_war make_peace' },
  hero: { read: 'get_hero get_player get_relationships get_skills get_traits list_heroes', cheat: 'kill_hero' },
  history: { read: 'get_events_by_type get_recent_events' },
  inventory: { read: 'get_inventory', write: 'buy_item give_gold sell_item', cheat: 'add_gold' },
  kingdom: { read: 'get_clan get_kingdom get_player_kingdom list_kingdoms list_wars' },
  menu: { read: 'get_current', write: 'select_option' },
  mission: { read: 'list_agents', write: 'leave talk_to_agent' },
  party: {
    read: 'detect_threats get_available_recruits get_party get_player_party get_troop_roster list_parties',
    write: `create_companion_party disband_party engage_party enter_settlement flee_to_safety follow_party leave_settlement
      move_to_point move_to_settlement order_companion_party recruit_all recruit_troop start_siege transfer_prisoners
      transfer_troops wait_for_arrival`,
  },
  quest: { read: 'get_quest list_quests' },
  settlement: { read: 'get_market_prices get_settlement get_workshops list_settlements' },
  ui: {
    read: 'get_inquiry get_screen get_viewmodel_property wait_for_screen',
    write: 'answer_inquiry click_widget take_screenshot',
    cheat: 'call_viewmodel_method call_viewmodel_method_at_index',
  },
};

/** So many of a mod's tools in one list mark a fork under another name. */
const TOOLS_OF_A_FORK = 20;

function kindsOf(labels: Labels): Map<string, Kind> {
  const entries = Object.entries(labels).flatMap(([space, byKind]) =>
    Object.entries(byKind).flatMap(([kind, tools]) =>
      tools.split(/\s+/).map((tool) => [`${space}/${tool}`, kind as Kind] as const),
    ),
  );
  return new Map(entries);
}

/** The kinds that are known for a mod with this name and these tools. */
export function labelsFor(modName: string, toolNames: unknown[]): Map<string, Kind> {
  // RimWorld's tools name their game. Bannerlord's have names that any mod might use for something else.
  const bannerlord = kindsOf(BANNERLORD);
  const shared = toolNames.filter((name) => bannerlord.has(name as string)).length;
  const isBannerlord = /bannerlord/i.test(modName) || shared >= TOOLS_OF_A_FORK;
  return new Map([...kindsOf(RIMWORLD), ...(isBannerlord ? bannerlord : [])]);
}
