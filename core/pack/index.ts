import type { ActionSpec } from '../../schemas/types/manifest.js';
import type { Folder, FoundProgram, Platform, ProgramSearch } from './machine.ts';
import type { Picture, Pictured } from './picture.ts';
import type { GameFault, Script } from './player.ts';
import type { PlayedMatch } from './replay.ts';
import type { Call, Verdict, View } from './view.ts';

export type { ActionSpec } from '../../schemas/types/manifest.js';
export type * from './godot.ts';
export type { FileEntry, Folder, FoundProgram, Platform, ProgramSearch } from './machine.ts';
export type { GameFault, Observation, Player, Script } from './player.ts';
export type { PlayedMatch } from './replay.ts';
export type { Call, Legal, MatchFacts, MatchResult, Row, Section, Status, Verdict, View } from './view.ts';
export type * from './web.ts';
export { actionName, declaredAction, sectionOf, textOf } from './declared.ts';
export { isOpen, isOverdue, sideOf, startClock, type Duel } from './duel.ts';
export { GameError } from '../protocol/errors.ts';
export { isObject } from '../util/json.ts';
export { shapeOf } from '../schema/tool-schema.ts';
export { getBody } from './link-helpers.ts';
export { mend, oddSection, UNKNOWN, type Oddity, type Shape } from './mend.ts';
export type * from './terminal.ts';
export { terminalFault, terminalScreen, terminalVerdict } from './terminal-helpers.ts';
export { draw, picture, region, type Drawing, type Drawn, type Picture, type Pictured, type Tiles } from './picture.ts';
export { button, caption, meter } from './picture-parts.ts';
export { terminalLook, terminalPicture, type TerminalLook } from './terminal-picture.ts';
export { quote } from '../util/text.ts';
export { digest, randomId, randomSecret, randomSeed, sameJson, sleep, steadyNow } from './values.ts';
export { wordsOf } from './words.ts';
export { distinctKeys, section } from './view-helpers.ts';

type Async<Value> = Value | Promise<Value>;

/** `call` and `settings` are generated into plugin.d.ts. `state`, `live` and `saved` must be plain JSON. */
export interface PackTypes {
  /** An action with its arguments. */
  call: Call;
  /** What `read` returns. */
  state: unknown;
  /** What the game sends. */
  frame?: unknown;
  /** The type of `ctx.settings`. */
  settings?: object;
  /** The type of `ctx.live`. */
  live?: object;
  /** The type of `ctx.saved`. */
  saved?: object;
}

export interface HttpRequest {
  /** Default: POST with `json` or `form`, else GET. */
  method?: string;
  /** Resolved against the link's address, on whose origin it must stay. Default: the address itself. */
  path?: string;
  /** Added to the address. */
  query?: Record<string, string>;
  /** Added to those given to `open`. */
  headers?: Record<string, string>;
  /** A body that is sent as JSON. */
  json?: unknown;
  /** A body that is sent URL-encoded. */
  form?: Record<string, string>;
}

export interface HttpReply<Body = unknown> {
  /** Any status counts as a reply, and redirects are not followed. */
  status: number;
  /** By lower-case name. */
  headers: Record<string, string | string[] | undefined>;
  /** Parsed if its content type is JSON, and otherwise text. */
  body: Body;
}

/** A confined pack may name only what its manifest or its owner's settings do; anything else is NOT_ALLOWED. */
export interface OpenOptions {
  /** In place of the manifest's address. */
  address?: string;
  /** ws: sent with the upgrade. http: sent with every later request. */
  headers?: Record<string, string>;
  /** process and terminal: in place of the manifest's command. */
  command?: string[];
  /** The working folder of a program. For a worker, the folder that `folder:PATH` imports from. */
  cwd?: string;
  /** process: added to a minimal environment that holds none of the user's own variables. */
  env?: Record<string, string>;
  /** terminal, web and godot: the driver's own options, as JSON. */
  options?: object;
}

export interface RequestOptions {
  /** Overrides the link's `timeoutMs`. */
  timeoutMs?: number;
  /** With `"pair": "order"`: drop frames until one has these top-level values. */
  match?: Record<string, unknown>;
}

/**
 * Failures are `GameError`s: NOT_CONNECTED (`detail.status` of a refused upgrade, `detail.errno`), LINK_LOST,
 * LINK_TIMEOUT, BAD_FRAME. What a pack sends here must never be a player's decision: those go through `prepare`.
 */
export interface Link {
  /** Needed only to pass options; the first request opens the link. On an open stream it does nothing. */
  open(options?: OpenOptions): Promise<void>;
  /** Sends a frame, and gives its reply. */
  request<Reply = unknown>(frame: unknown, options?: RequestOptions): Promise<Reply>;
  /** Sends a frame that expects no reply. It does not throw if the frame cannot be sent. */
  send(frame: unknown): void;
  /** Closes the connection, or ends the program. */
  close(): Promise<void>;
}

export interface Context<T extends PackTypes = PackTypes> {
  /** The seat that the hook runs for: `nim`, or `nim:2`. In a match between seats, each hook may run for either. */
  readonly seat: string;
  /** The value of each of the manifest's settings. */
  readonly settings: NonNullable<T['settings']>;
  /** The pack's working memory. It survives a reload, but not a reconnect or a crash. */
  live: Partial<NonNullable<T['live']>>;
  /** What the pack keeps in the ledger. A change is durable once the hook returns. */
  saved: Partial<NonNullable<T['saved']>>;
  /** Stored outside the ledger, and hidden wherever they are said. Keep them out of `saved` and legal actions. */
  secrets: Record<string, string>;
  /** `connect` has succeeded and the main link is up. Guide, review and doctor hooks also run without. */
  readonly connected: boolean;
  /** `gamehost doctor` is asking, so change nothing on disk. */
  readonly diagnosing: boolean;
  /** A recording stands in for the game, so look for no program and make no token. */
  readonly replaying: boolean;
  /** `windows`, `macos` or `linux`. */
  readonly platform: Platform;
  /** The path of the pack's locked files. */
  readonly packDir: string;
  /** The path of the folder `cache`, which all seats of the pack share. */
  readonly cacheDir: string;
  /** One of the manifest's links. Default: the main link, which is the first. */
  link(name?: string): Link;
  /** Something that happened, told once in the next reply. With `from`, it is quoted as another player's words. */
  event(text: string, from?: string): void;
  /** The same for any seat of the match. `event` tells only the seat that the hook runs for. */
  tell(seat: string, text: string, from?: string): void;
  /** The game itself went wrong. The agent is told as by an event, and flows and `gamehost test` fail. */
  fault(fault: GameFault): void;
  /** `takeover`: a person stopped the agent inside the game. `reset`: a new world began. `change`: a timer changed `live`. */
  report(what: 'takeover' | 'reset' | 'change'): void;
  /** Redacts a secret that the pack does not store, such as a token read from the game's own file. */
  hide(secret: string): void;
  /** Looks for the game that the manifest's `mod` describes. */
  findGame(): Promise<{ dir?: string; modDir?: string; searched: string[] }>;
  /** For `doctor`: the checks `game folder` and `mod files`. What is missing is only a note if the mod answers. */
  modChecks(modAnswers?: boolean): Promise<Check[]>;
  /** Looks on PATH, then in the system's usual places for games. `name` has no `.exe`. */
  findProgram(name: string, search?: ProgramSearch): Promise<FoundProgram>;
  /** `pack`, `game` and `mod` are for reading, and `cache` for writing too. `permissions.files` names further ones. */
  folder(name: 'pack' | 'cache' | 'game' | 'mod' | (string & {})): Folder;
  /** Whether the owner's `deny` covers an action. Ask before the pack takes one of its own accord, as for a view. */
  isDenied(action: string, kind: ActionSpec['kind'], gameName?: string): Promise<boolean>;
  /** Whether a program could now listen on this TCP port of 127.0.0.1. */
  isPortFree(port: number): Promise<boolean>;
  /**
   * Waits for what another hook brings about, such as a frame that `receive` keeps. `look` runs now, after each hook,
   * and at each `report`. Gives its first truthy value, or undefined after `ms`.
   */
  until<Value>(look: () => Value, ms: number): Promise<NonNullable<Value> | undefined>;
}

export interface LaterFrame {
  /** The frame. */
  send: unknown;
  /** A pause before it, from the answer to the frame before. */
  afterMs?: number;
  /** Left out once the action is stopped: for a frame that begins something, never for one that lets go. */
  skipOnStop?: boolean;
}

/** The action's frame. The host commits the intent, then sends it once. */
export interface Send {
  /** The frame. */
  send: unknown;
  /**
   * Further frames of the same action, such as a key's release, on the same link. Once the first frame has left they
   * are sent whatever the game answers; a stop, a takeover or a timeout only ends the pauses.
   */
  followedBy?: LaterFrame[];
  /** The link that it goes on. Default: the main link. */
  link?: string;
  /** Overrides the action's `timeoutMs`. */
  timeoutMs?: number;
  /** The action is meant to bring a new world, such as loading a save, so a reset does not make it unknown. */
  resets?: boolean;
}

export interface Step<T extends PackTypes> {
  /** The action and its arguments. */
  call: T['call'];
  /** The state that the action was prepared on. */
  before: T['state'];
  /** The game's answer to the frame. Always there, except on a link that does not pair. */
  receipt: T['frame'];
  /** With `followedBy`: the answer to each frame that was sent. The first is `receipt`. */
  receipts?: T['frame'][];
  /** With `followedBy`: a stop ended a pause or left a frame out. The host turns `done` into `partial`. */
  cutShort?: boolean;
  /** Absent when the receipt has just come. Later, the state at each rest. */
  after?: T['state'];
}

export interface Page {
  /** The name that `guide` takes as `page`. */
  id: string;
  /** Shown in the contents. */
  title: string;
  /** Markdown. */
  text: string;
}

export interface Check {
  /** What was checked. */
  name: string;
  /** A `problem` makes the doctor exit with 1. */
  status: 'ok' | 'note' | 'problem';
  /** What was found. */
  detail: string;
  /** The next step for the owner. */
  fix?: string;
}

export interface Review {
  /** Totals, by name. */
  figures: Record<string, string | number>;
  /** Lines for the chart. One named `gold by floor` has the axis `floor`. */
  series?: { name: string; points: { x: number; y: number }[] }[];
  /** Sentences that follow the figures. */
  notes?: string[];
}

export interface Screenshot {
  /** Such as `image/png`. */
  mimeType: string;
  /** The image's bytes. */
  base64: string;
  /** Named parts of the image, in its own pixels. */
  boxes?: { label: string; x: number; y: number; width: number; height: number }[];
  /** The action that a person's click on the image takes. It gets `x` and `y` in the image's own pixels. */
  clickAction?: string;
}

export interface Launch {
  /** The program and its arguments. */
  command?: string[];
  /** The working folder. */
  cwd?: string;
  /** Values for the variables that the manifest declares. */
  env?: Record<string, string>;
}

/** `acquire` or `renew` comes before every write. `stop` asks to end the action that is under way. */
export type ControlOp = 'acquire' | 'renew' | 'release' | 'stop' | 'takeover';

export interface Pack<T extends PackTypes = PackTypes> {
  /** Greets the game and gives its version. It runs once per connection and after a crash, never on a reload. */
  connect?(ctx: Context<T>): Async<{ version?: string } | void>;
  /** Gets frames that answer no request, replies to heartbeats, and late replies to the pack's own requests. */
  receive?(ctx: Context<T>, frame: T['frame'], link: string): Async<void>;
  /** A link other than the main one has closed. */
  closed?(ctx: Context<T>, link: string, reason: string): Async<void>;
  /** Fetches the game's state, as plain JSON. It runs only while a call needs it. */
  read(ctx: Context<T>): Async<T['state']>;
  /** Says what a player sees and may do in a state. It must change nothing, but may read `ctx`. */
  view(state: T['state'], ctx: Context<T>): View<T['call']['action']>;
  /**
   * Turns a legal call into its frame; `key` is unique to this attempt. A verdict instead sends nothing: it refuses,
   * answers a `read` action, or says that `saved` is the game and has been changed, to commit with the outcome.
   */
  prepare(ctx: Context<T>, call: T['call'], state: T['state'], key: string): Async<Send | Verdict>;
  /** Says what became of an action, and changes nothing. Undefined means "not yet". */
  judge?(step: Step<T>): Verdict | undefined;
  /** Runs after a sent action's verdict, to remember what the game will not show. `view` then runs again. */
  concluded?(ctx: Context<T>, step: Step<T>, verdict: Verdict): void;
  /** Mirrors the host's lease in a game that has its own. The lease lasts `leaseMs` from the end of each action. */
  control?(ctx: Context<T>, op: ControlOp, lease: { leaseMs: number; key?: string }): Async<void>;
  /** For links with `"encoding": "codec"`. It sees whole frames without their framing, before pairing. */
  codec?: { encode(frame: unknown): Uint8Array; decode(bytes: Uint8Array): T['frame'] };
  /** Reads a step of `act` written for another tool, on the state that it will run on. The call began on `first`. */
  translateStep?(step: Record<string, unknown>, state: T['state'], ctx: Context<T>, first: T['state']): T['call'];
  /** Turns another tool's flow file or trace into declarative flows, by name. */
  importFlows?(text: string): Record<string, object>;
  /** Scripts of the flows whose file says `"script": true`, by name. */
  flows?: Record<string, Script<T['call'], NonNullable<T['settings']>>>;
  /** Guide pages made at run time, beside the Markdown files. */
  pages?(ctx: Context<T>): Async<Page[]>;
  /** Reference entries for an id or a name, best first. */
  lookup?(ctx: Context<T>, query: string): Async<Page[]>;
  /** Figures of the present match. */
  review?(ctx: Context<T>): Async<Review>;
  /** The numbers of one past view, by name, for the chart of a replay. Default: the rows that are numbers and change. */
  measure?(ctx: Context<T>, shown: Pictured): Async<Record<string, number>>;
  /** A past match in the game's own file formats, by extension, such as `{ pgn: '…' }`. */
  export?(ctx: Context<T>, match: PlayedMatch): Async<Record<string, string | undefined>>;
  /** The pack's own checks for `gamehost doctor`. */
  doctor?(ctx: Context<T>): Async<Check[]>;
  /** The game's own screen. */
  screenshot?(ctx: Context<T>): Async<Screenshot>;
  /** Pure. Draws a view, present or past, for the console, and as the screenshot if the pack has no other. */
  picture?(seen: Pictured): Picture | undefined;
  /** For a game that does not live in `saved`: keeps the present moment, and gives JSON by which `restore` finds it. */
  checkpoint?(ctx: Context<T>, name: string): Async<unknown>;
  /** Brings the game back to such a moment, and returns once it can be read there. */
  restore?(ctx: Context<T>, handle: unknown): Async<void>;
  /** Prepares a launch, and may fill in what the manifest's `launch` leaves to it. */
  launch?(ctx: Context<T>): Async<Launch | void>;
}

export function definePack<T extends PackTypes>(pack: Pack<T>): Pack<T> {
  return pack;
}
