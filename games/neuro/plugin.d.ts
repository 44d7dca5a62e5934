// Generated from plugin.json by `gamehost pack`.

export type Call = never;

export interface Settings {
/**
 * The loopback port that games connect to.
 */
port: number
/**
 * The origins of web pages that may connect, such as https://example.com.
 */
origins: string[]
/**
 * How long a reply waits for more context when no decision follows.
 */
quiet_ms: number
/**
 * How long the game may take over an action's result.
 */
timeout_seconds: number
}
