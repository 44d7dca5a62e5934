import type { Availability } from '../../../core/flows/availability.ts';
import type { Flow } from '../../../core/flows/flow.ts';
import type { Coverage, FlowResult } from '../../../core/flows/result.ts';
import type { Status } from '../../../core/pack/view.ts';
import type { Kind } from '../../../core/play/permissions.ts';
import type { Outcome } from '../../../core/protocol/reply.ts';
import type { JsonObject } from '../../../core/util/json.ts';
import type { PackStatus } from '../../operations/games.ts';

/** What the console's page and its server tell each other. */

export const CSRF_HEADER = 'x-csrf-token';
export const PERSON_NAME = 'the console';

export type ConsoleArgs = { port: number; key: string; setups: Setup[] };

export interface Setup {
  title: string;
  /** Where the text belongs. */
  file: string;
  text: string;
  /** The command that puts it there. */
  command: string;
  /** What remains to be done afterwards. */
  next: string[];
}

export interface Field {
  name: string;
  kind: 'choice' | 'integer' | 'number' | 'text' | 'group' | 'json';
  required: boolean;
  description?: string;
  default?: unknown;
  options?: unknown[];
  minimum?: number;
  maximum?: number;
  fields?: Field[];
}

/** One action as the person may take it now: any one of `choices`, completed by `fields`. */
export interface ActionForm {
  action: string;
  description: string;
  kind: Kind;
  choices: JsonObject[];
  fields: Field[];
}

export interface ViewState {
  /** Sent back with an action, which is then checked against this very view. */
  id: string;
  at: number;
  status: Status;
  statusText: string;
  /** A full observation, below its first line. */
  text: string;
  /** The sections that a full observation only sums up. */
  bulky: string[];
  forms: ActionForm[];
}

export interface Exchange {
  number: number;
  at: number;
  client: string;
  call: string;
  text: string;
}

export interface TimelineEntry {
  number: number;
  at: number;
  client: string;
  call: string;
  outcome: Outcome;
  detail: string;
  gameMs?: number;
  thinkMs: number;
}

export type FlowState = Pick<Flow, 'name' | 'kind' | 'description' | 'depends'> & Availability & { fields: Field[] };

export interface FlowRun {
  flow: string;
  client: string;
  at: number;
  coverage: Coverage;
}

export interface SeatState {
  name: string;
  isOpen: boolean;
  connected: boolean;
  running: boolean;
  sideEffects: boolean;
  /** The person may have the game read now. */
  mayRead: boolean;
  problem?: string;
  lease?: { holder: string; isYours: boolean; msLeft: number };
  takeover?: { by: string; at: number };
  halt?: { number: number; call: string; why: string };
  note?: string;
  view?: ViewState;
  exchanges: Exchange[];
  screenshot?: { at: number };
  takesScreenshots: boolean;
  timeline: TimelineEntry[];
  flows: FlowState[];
  /** How each flow last ended, since the console opened. */
  flowResults: [name: string, status: FlowResult['status']][];
  lastRun?: FlowRun;
}

export interface PackState extends PackStatus {
  /** Its seats, also those that are not open. */
  places: { name: string; halted: boolean; takenOver: boolean }[];
  dir: string;
  /** The game lives in the pack, so opening its seat reaches nothing outside. */
  embedded: boolean;
}

export interface State {
  packs: PackState[];
  seat?: SeatState;
}
