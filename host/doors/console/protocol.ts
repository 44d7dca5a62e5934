import type { Availability } from '../../../core/flows/availability.ts';
import type { Flow } from '../../../core/flows/flow.ts';
import type { MatchResult, Status } from '../../../core/pack/view.ts';
import type { Kind } from '../../../core/play/permissions.ts';
import type { Outcome } from '../../../core/protocol/reply.ts';
import type { JsonObject } from '../../../core/util/json.ts';
import type { FlowEnding, FlowRun } from '../../operations/flows/endings.ts';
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
  kind: 'choice' | 'integer' | 'number' | 'text' | 'list' | 'group' | 'json';
  required: boolean;
  description?: string;
  default?: unknown;
  options?: unknown[];
  minimum?: number;
  maximum?: number;
  fields?: Field[];
  /** A list's items are text, even those that look like numbers. */
  ofText?: boolean;
}

/** One action as the person may take it now: any one of `choices`, completed by `fields`. */
export interface ActionForm {
  action: string;
  description: string;
  kind: Kind;
  givesUp: boolean;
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
  /** How many events there have been, those in `text` included. */
  eventsEnd: number;
  /** Once the match is over. */
  ending?: { match?: number; result: MatchResult; score?: number };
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
  ok: boolean;
  outcome?: Outcome;
  code?: string;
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

export interface FlowState extends Pick<Flow, 'name' | 'kind' | 'description' | 'depends'>, Availability {
  fields: Field[];
  /** It was judged with its defaults, and other arguments may let it run. */
  restsOnArguments: boolean;
  last?: FlowEnding;
}

export interface SettingState {
  name: string;
  description?: string;
  options?: unknown[];
  /** Every pack has it. */
  isCommon: boolean;
  /** Then neither value is sent. */
  secret: boolean;
  value?: unknown;
  default?: unknown;
  isSet: boolean;
  /** A flag or variable of the console's command wins over config.json. */
  isOverridden: boolean;
}

export interface SettingsForm {
  file: string;
  settings: SettingState[];
  problem?: string;
}

export interface SeatState {
  name: string;
  isOpen: boolean;
  connected: boolean;
  running: boolean;
  /** What the running flow or action is doing. */
  progress?: string;
  sideEffects: boolean;
  canLaunch: boolean;
  /** Those that config.json has changed since the seat opened. */
  oldSettings: string[];
  /** The person may have the game read now. */
  mayRead: boolean;
  problem?: string;
  /** Why the person may not see this seat. */
  hidden?: string;
  /** Its match is, or waits to be, one between seats. */
  isBetweenSeats: boolean;
  /** All of the game's seats are taken over, and so an opponent's too. */
  allTakenOver: boolean;
  lease?: { holder: string; isYours: boolean; msLeft: number };
  takeover?: { by: string; at: number };
  halt?: { number: number; call: string; why: string };
  note?: string;
  view?: ViewState;
  exchanges: Exchange[];
  screenshot?: { at: number; isOld?: boolean };
  takesScreenshots: boolean;
  draws: boolean;
  timeline: TimelineEntry[];
  flows: FlowState[];
  /** Files among the home's flows that do not count, and why. */
  ignoredFlows: string[];
  lastRun?: FlowRun;
}

export interface PackState extends PackStatus {
  /** Its seats, also those that are not open. */
  places: { name: string; halted: boolean; takenOver: boolean }[];
  /** The seat whose match the person would join. */
  invitation?: string;
  dir: string;
  /** The game lives in the pack, so opening its seat reaches nothing outside. */
  embedded: boolean;
}

export interface State {
  packs: PackState[];
  /** Files among the packs that are none, and what to do. */
  ignored: string[];
  seat?: SeatState;
}
