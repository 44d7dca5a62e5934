import type { ActionSpec, Call, Context } from 'gamehost/pack';
import type { Settings } from './plugin.js';

export type Fields = Record<string, unknown>;
export type Kind = ActionSpec['kind'];

export interface Tool {
  /** As the mod spells it. */
  name: string;
  /** As an agent does. */
  key: string;
  spec: ActionSpec;
  /** Nothing says what it does, so it counts as destructive. */
  isUnvouched: boolean;
  /** It may be called while an attention item blocks the rest. */
  passesGate: boolean;
}

export interface Attention {
  id: string;
  severity: string;
  summary: string;
  blocking: boolean;
  stateInvalidated: boolean;
  cause?: string;
  sample: string[];
}

/** What the handshake told. */
export interface Mod {
  name: string;
  title: string;
  methods: string[];
  subscribed: string[];
  /** Channels that were asked for, and that the mod left out. */
  unheard: string[];
}

export interface State {
  mod: Mod;
  tools: Tool[];
  attention?: Attention;
  /** By the name of their section. */
  observed: [string, unknown][];
}

export interface Types {
  call: Call;
  settings: Settings;
  state: State;
  frame: unknown;
  live: {
    mod: Mod;
    tools: Tool[];
    leftOut: number;
    listedAt: number;
    attention: Attention;
    lastSeq: Record<string, number>;
  };
  saved: { launchId: string };
}

export type Ctx = Context<Types>;
