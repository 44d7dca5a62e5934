import { resolve } from 'node:path';
import type { Call } from '../../core/pack/view.ts';
import { homeFolder } from '../../core/protocol/home.ts';
import { failure, reportBody } from '../../core/protocol/reply.ts';
import { withSystemNames } from '../../core/protocol/variables.ts';
import { Channel } from './channel.ts';
import { Client } from './client.ts';
import { clientOptions } from './options.ts';
import { GamehostError } from './replies.ts';

export type { Observation } from '../../core/pack/player.ts';
export type { Call, MatchResult } from '../../core/pack/view.ts';
export type { ActOptions, Client, ControlOp } from './client.ts';
export type {
  Acted,
  Flows,
  Games,
  Guide,
  Matches,
  MatchSummary,
  PastStep,
  PastView,
  Result,
  Review,
  Seen,
  Step,
} from './replies.ts';
export { GamehostError };

export interface ConnectOptions {
  /** A pack's id, or a further seat such as `name:2`. */
  game?: string;
  /** Default: GAMEHOST_HOME, else `~/.gamehost`. */
  home?: string;
  /** What others see as the holder of the lease. */
  name?: string;
  /** The game's settings, as with `--set`. */
  settings?: Record<string, unknown>;
  /** Variables to use instead of those of this process and `envFile`. */
  env?: Record<string, string | undefined>;
  envFile?: string;
  /** A file that keeps the seat's wire traffic. */
  record?: string;
  /** A recording that stands in for the game. */
  replay?: string;
  /** A folder that keeps commands, replies and screenshots. */
  trace?: string;
}

/** Connects to the home's host, and starts one if none is running. */
export function connect<C extends Call = Call>(options?: ConnectOptions): Promise<Client<C>>;
export function connect<C extends Call = Call>(game: string, options?: ConnectOptions): Promise<Client<C>>;
export async function connect(first: string | ConnectOptions = {}, second?: ConnectOptions): Promise<Client> {
  const options = typeof first === 'string' ? { ...second, game: first } : first;
  try {
    const channel = channelFor(options);
    (await channel.connect()).socket.unref();
    return new Client(channel, options.game);
  } catch (error) {
    throw new GamehostError(reportBody(failure(error)));
  }
}

function channelFor({ game, home, name, settings, env, envFile, record, replay, trace }: ConnectOptions): Channel {
  const flags = { json: true, as: name, 'env-file': envFile, record, replay, trace };
  const hello = clientOptions(flags, game === undefined ? [] : [game]);
  if (env) hello.env = withSystemNames(env);
  hello.set = { ...settings, ...hello.set };
  return new Channel(home === undefined ? homeFolder(hello.env) : resolve(home), { ...hello, door: 'script' });
}
