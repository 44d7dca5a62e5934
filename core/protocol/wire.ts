import type { Screenshot } from '../pack/index.ts';
import type { SettingSources } from '../packaging/settings.ts';
import type { ReplyBody } from './reply.ts';

/** The local socket carries JSON lines: the host's Greeting, the client's `{key}` and Hello, then the door's own messages. */

export interface Build {
  version: string;
  /** Orders two builds of one version. */
  builtAt: number;
}

export interface Greeting extends Build {
  pid: number;
  /** Why this client is turned away, unless it is here to stop the host or for one of URGENT_OPS. */
  refusal?: string;
}

/** What the owner can do from the shell however many clients the host has. */
export const URGENT_OPS = ['takeover', 'resume', 'console'];

export interface ClientOptions extends SettingSources {
  /** Clients with one name are one client. */
  name?: string;
  /** Tells a client with no name from others, also to the next host. */
  identity?: string;
  /** The packs that the client is for. With one, `game` may be left out. */
  games?: string[];
  json?: boolean;
  /** A folder that keeps commands, replies and screenshots. */
  trace?: string;
}

export interface Hello extends ClientOptions {
  /** mcp: MCP messages follow. shell and script: Requests follow. retire: a newer build wants this host gone. */
  door: 'mcp' | 'shell' | 'script' | 'retire';
  tools?: 'compact' | 'full';
}

/** The last line to a client that has asked the host to retire. */
export interface Farewell {
  /** The seats whose game in progress ended with the host. */
  lost: string[];
}

export type Request = { id: number; op: string; args: object } | { cancel: number };

export interface Answer {
  id: number;
  body: ReplyBody;
  text: string;
  image?: Screenshot;
}

export type Response = Answer | { id: number; progress: string };

export const HOST_FILE = 'host.json';
/** A full disk still takes an empty file. Its name is this and, in base64url, what a client needs of host.json. */
export const HOST_FILE_IN_NAME = `${HOST_FILE}=`;
export const SOCKET_FILE = 'host.sock';

export interface HostFile extends Build {
  pid: number;
  /** Shows that a client can read the home. A process that is denied files may still reach sockets. */
  key: string;
  /** Windows has no socket files, so the host says which pipe it took. */
  pipe?: string;
}

declare const GAMEHOST_BUILD: Build | undefined;

/** Set by the bundler. Source that runs unbundled, as in tests, is older than any build. */
export const BUILD: Build = typeof GAMEHOST_BUILD === 'undefined' ? { version: '0.0.0', builtAt: 0 } : GAMEHOST_BUILD;

export function isNewer(ours: Build, theirs: Build): boolean {
  const ranks = ({ version, builtAt }: Build) => [...version.split('.', 3).map((part) => parseInt(part, 10)), builtAt];
  const other = ranks(theirs);
  const lead = ranks(ours).map((rank, place) => rank - (other[place] ?? 0));
  return (lead.find(Boolean) ?? 0) > 0;
}
