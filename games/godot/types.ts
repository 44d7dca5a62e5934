import type { Call, Context, GodotReply, GodotSight } from 'gamehost/pack';
import type { Settings } from './plugin.js';

export type Sight = Omit<GodotSight, 'faults'>;
export type Types = { call: Call; settings: Settings; state: Sight; frame: GodotReply };
export type Ctx = Context<Types>;
