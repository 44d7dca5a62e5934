import type { Album } from '../../core/observation/album.ts';
import type { GameFault } from '../../core/pack/player.ts';
import type {
  Check,
  FoundProgram,
  OpenOptions,
  Pack,
  Pictured,
  ProgramSearch,
  RequestOptions,
  Send,
} from '../../core/pack/index.ts';
import type { Call, Verdict } from '../../core/pack/view.ts';
import type { CheckedCall } from '../../core/play/actions.ts';
import type { Asking, Attempt } from '../../core/play/ports.ts';
import type { Changes } from '../../core/util/json-changes.ts';
import type { JsonObject } from '../../core/util/json.ts';
import type { GameFolder } from '../launch/game-folder.ts';
import type { Failure, Message } from './rpc.ts';
import type { StateCopies } from './states.ts';

export interface Setup {
  code: string;
  mainFile: string;
  packages: string[];
  /** The files that confined code may require: `gamehost/pack`, and the packages that it imports. */
  externals: string[];
  isConfined: boolean;
  seat: string;
  settings: JsonObject;
  packDir: string;
  cacheDir: string;
  diagnosing: boolean;
  mainLink?: string;
}

/** What a pack carries from one runner to the next. `saved` is JSON text. */
export interface Memory {
  live: object;
  saved: string;
  secrets: Record<string, string>;
  connected: boolean;
  /** The states that actions in flight were checked on. */
  states?: StateCopies;
}

/** What the pack has done to its context since its last message. It travels with the next, so order is kept. */
export interface Effects {
  events?: [text: string, from?: string | null, seat?: string][];
  faults?: GameFault[];
  reports?: ('takeover' | 'reset' | 'change')[];
  hidden?: string[];
  saved?: string;
  secrets?: Record<string, string>;
}

export type RunnerMessage = Message & { effects?: Effects };

/** Hooks that take the context first and plain JSON after it. */
export type PlainHook =
  | 'connect'
  | 'receive'
  | 'closed'
  | 'control'
  | 'pages'
  | 'lookup'
  | 'review'
  | 'measure'
  | 'export'
  | 'doctor'
  | 'screenshot'
  | 'checkpoint'
  | 'restore'
  | 'launch';
export type HookName = keyof Pack;

/** A request on the main link that the host has made before the pack asked for it. */
export interface Answered {
  frame: unknown;
  reply?: unknown;
  failure?: Failure;
}

/** The request on the main link that a read began with. */
export interface Opening {
  frame: unknown;
  options?: RequestOptions;
}

/** `seat` is given for a seat that has joined the runner's own. */
export interface ReadOrder {
  seat?: string;
  attempt?: Attempt;
  ahead?: Answered;
  /** The id of the last view that the host has. */
  knownView?: string;
}

/** A view, as its changes to the one that the host has. With none, it is that one. */
export interface SentView {
  viewId: string;
  changes?: Changes;
}

export interface PackRead extends SentView {
  /** The state's name. */
  state: string;
  verdict?: Verdict;
  opening?: Opening;
  /** The read never made the request that was sent ahead. */
  leftAhead?: boolean;
}

export interface PrepareOrder extends Asking, Pick<ReadOrder, 'seat' | 'knownView'> {
  call: CheckedCall;
  state: string;
  readsAfter: boolean;
}

export interface PackPrepared extends Pick<Effects, 'saved' | 'events'> {
  plan: Send | Verdict;
  /** With a frame: a copy of the state, for a runner that has to take over the judging. */
  checked?: string;
  /** With a verdict: the state that it leads to. */
  after?: PackRead;
}

export interface RunnerApi {
  load(setup: Setup): { hooks: HookName[]; scripts: string[] };
  adopt(memory: Partial<Memory>): void;
  handOver(): Promise<Memory>;
  /** Undefined while the pack has a timer, socket or child of its own at work. */
  memoryIfIdle(): Memory | undefined;
  ping(): void;
  hook(name: PlainHook, args: unknown[], seat?: string): unknown;
  read(order: ReadOrder): Promise<PackRead>;
  /** Prepares only if all that a call is checked against is as in the known view. `failure` is that of `prepare`. */
  readAndPrepare(
    order: ReadOrder & Omit<PrepareOrder, 'state'>,
  ): Promise<{ read: PackRead; prepared?: PackPrepared; failure?: Failure }>;
  translate(step: JsonObject, state: string, first: string, seat?: string): Call | undefined;
  prepare(order: PrepareOrder): Promise<PackPrepared>;
  judge(attempt: Attempt): Verdict | undefined;
  conclude(attempt: Attempt, verdict: Verdict, after: string, order: Pick<ReadOrder, 'seat' | 'knownView'>): SentView;
  /** Bytes travel as base64. */
  encode(frame: unknown): string;
  decode(bytes: string): unknown;
  picture(seen: Pictured): unknown;
  /** It may draw only the first few, so that play is not held up. */
  album(views: Pictured[]): Album;
  importFlows(text: string): Record<string, object> | undefined;
  script(run: number, name: string, args: JsonObject, memory: JsonObject): Promise<ScriptEnd>;
}

export interface ScriptEnd {
  memory: JsonObject;
  result?: { message?: string; data?: unknown };
  failure?: { code?: string; message: string; stack?: string };
}

export type PlayerMethod = 'observe' | 'act' | 'attempt' | 'wait' | 'waitAtMost' | 'holds' | 'progress';

export type FolderMethod = 'path' | 'stat' | 'list' | 'read' | 'write' | 'move' | 'remove';

export interface HostApi {
  open(link: string | undefined, options: OpenOptions | undefined): Promise<void>;
  request(link: string | undefined, frame: unknown, options: RequestOptions | undefined): Promise<unknown>;
  send(link: string | undefined, frame: unknown): Promise<void>;
  close(link: string | undefined): void;
  findGame(): GameFolder;
  modChecks(modAnswers: boolean): Check[];
  findProgram(name: string, search: ProgramSearch | undefined): FoundProgram;
  folder(name: string, method: FolderMethod, args: unknown[], seat?: string): unknown;
  isDenied(action: string, kind: string, gameName: string | undefined): boolean;
  isPortFree(port: number): Promise<boolean>;
  play(run: number, method: PlayerMethod, args: unknown[]): Promise<unknown>;
  /** Carries effects that no other message would. */
  flush(): void;
}
