// Generated from plugin.json by `gamehost pack`.

export type Call =
  | { action: 'acknowledge'; args: AcknowledgeArgs }
  | { action: 'resources'; args: ResourcesArgs }
  | { action: 'resource'; args: ResourceArgs };

export interface Settings {
/**
 * The loopback port that the mod listens on.
 */
port?: number
/**
 * The mod's token. A launch makes one if this is not set.
 */
token?: string
/**
 * Tools without arguments that are called for each view. Name only ones that change nothing.
 */
observe: string[]
/**
 * Where a launch writes bridge.json, instead of gabp in your configuration folder.
 */
config_dir?: string
/**
 * The event channels to follow. Default: all that the mod offers.
 */
channels?: string[]
/**
 * Where a call holds its arguments. Only old mods need parameters.
 */
argument_key: ("arguments" | "parameters")
/**
 * How long a tool may take.
 */
timeout_seconds: number
}

export interface AcknowledgeArgs {
id?: string
}

export interface ResourcesArgs {
/**
 * A glob over their URIs.
 */
pattern?: string
}

export interface ResourceArgs {
/**
 * Such as gabp://game/world.
 */
uri: string
}
