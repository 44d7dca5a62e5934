/** The admin port's packets without their length: a type byte, then little-endian numbers and zero-ended strings. */

export type Outgoing =
  | { type: 'join'; password: string }
  | { type: 'subscribe'; to: keyof typeof UPDATES }
  | { type: 'ping'; id?: number }
  | { type: 'console'; command: string; id?: number }
  | { type: 'script'; op: string; company: number; args?: object; id?: number };

export interface Page {
  type: 'page';
  id: number;
  /** The request whose reply this is a page of. */
  of: number;
  pages: number;
  text: string;
}

export type Incoming =
  | Page
  | { type: 'refusal'; reason: string }
  | { type: 'welcome'; version: string; seed: number }
  | { type: 'new_game' }
  | { type: 'chat'; client: number; text: string }
  | { type: 'event'; event: string; company: number; subject?: number }
  | { type: 'pong' | 'console_end'; id: number }
  | { type: 'other' };

const SENT = { join: 0, subscribe: 2, console: 5, script: 6, ping: 7 };
const GOT = {
  full: 100,
  banned: 101,
  error: 102,
  welcome: 104,
  newGame: 105,
  chat: 119,
  script: 124,
  consoleEnd: 125,
  pong: 126,
};
const UPDATES = { chat: 5, script: 9 };
const AUTOMATIC = 0x40;
/** The game's NETWORK_ACTION_CHAT: what is said to everyone. */
const PUBLIC_CHAT = 3;
const ERRORS: Record<number, string> = { 6: 'it does not allow this login', 10: 'the password is wrong' };
/** The server hangs up on a larger packet. */
const MAX_BYTES = 1458;

const toText = new TextDecoder('utf-8', { ignoreBOM: true });

function integer(value: number, bytes: 1 | 2 | 4): number[] {
  return Array.from({ length: bytes }, (_, at) => (value >>> (8 * at)) & 0xff);
}

function string(text: string): number[] {
  if (text.includes('\0')) throw new Error('a string for OpenTTD cannot hold a zero byte');
  return [...new TextEncoder().encode(text), 0];
}

function fieldsOf(frame: Outgoing): number[][] {
  switch (frame.type) {
    case 'join':
      return [frame.password, 'gamehost', '1'].map(string);
    case 'subscribe':
      return [integer(UPDATES[frame.to], 2), integer(AUTOMATIC, 2)];
    case 'ping':
      return [integer(frame.id ?? 0, 4)];
    case 'console':
      // The commands that we await take one more argument, and the server echoes the whole line when it is done.
      return [string(frame.id === undefined ? frame.command : `${frame.command} ${frame.id}`)];
    case 'script': {
      const { id, op, company, args = {} } = frame;
      // The game cuts a number at nine digits when it sends it back, so the id travels as text.
      const request = { id: String(id), op, company, args: Object.keys(args).length > 0 ? args : undefined };
      return [string(JSON.stringify(request))];
    }
  }
}

export function encode(frame: unknown): Uint8Array {
  const outgoing = frame as Outgoing;
  const packet = Uint8Array.from([SENT[outgoing.type], ...fieldsOf(outgoing).flat()]);
  if (packet.length > MAX_BYTES) throw new Error(`a packet for OpenTTD has at most ${MAX_BYTES} bytes`);
  return packet;
}

class Reader {
  readonly #bytes: Uint8Array;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  integer(bytes: 1 | 4): number {
    return this.#take(bytes).reduceRight((value, byte) => value * 256 + byte, 0);
  }

  string(): string {
    const end = this.#bytes.indexOf(0, this.#at);
    return toText.decode(this.#take(end === -1 ? Infinity : end + 1 - this.#at).subarray(0, -1));
  }

  #take(count: number): Uint8Array {
    if (this.#at + count > this.#bytes.length) throw new Error('the packet ends too soon');
    return this.#bytes.subarray(this.#at, (this.#at += count));
  }
}

function parsed(json: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(json) as object) };
  } catch {
    return {};
  }
}

/** Another script may be running in place of ours, so its messages may be anything. */
function scriptMessage(json: string): Incoming {
  const { id, of, pages, text, event, company, subject } = parsed(json);
  if (typeof event === 'string' && typeof company === 'number')
    return { type: 'event', event, company, subject: typeof subject === 'number' ? subject : undefined };
  const isPage = typeof id === 'string' && typeof of === 'string' && typeof pages === 'number' && Array.isArray(text);
  if (!isPage || !text.every((piece) => typeof piece === 'string')) return { type: 'other' };
  return { type: 'page', id: Number(id), of: Number(of), pages, text: text.join('') };
}

export function decode(bytes: Uint8Array): Incoming {
  const packet = new Reader(bytes);
  switch (packet.integer(1)) {
    case GOT.full:
      return { type: 'refusal', reason: 'it has no room for another admin' };
    case GOT.banned:
      return { type: 'refusal', reason: 'this address is banned' };
    case GOT.error: {
      const code = packet.integer(1);
      return { type: 'refusal', reason: ERRORS[code] ?? `network error ${code}` };
    }
    case GOT.welcome: {
      const [_serverName, version] = [packet.string(), packet.string()];
      const [_dedicated, _mapName, seed] = [packet.integer(1), packet.string(), packet.integer(4)];
      return { type: 'welcome', version, seed };
    }
    case GOT.newGame:
      return { type: 'new_game' };
    case GOT.chat: {
      const [action, _audience, client] = [packet.integer(1), packet.integer(1), packet.integer(4)];
      return action === PUBLIC_CHAT ? { type: 'chat', client, text: packet.string() } : { type: 'other' };
    }
    case GOT.script:
      return scriptMessage(packet.string());
    case GOT.consoleEnd:
      return { type: 'console_end', id: Number(packet.string().split(' ').at(-1)) };
    case GOT.pong:
      return { type: 'pong', id: packet.integer(4) };
    default:
      return { type: 'other' };
  }
}

/** Unlike decodeURIComponent, it takes a name that the game has cut in the middle of a letter. */
function unescape(text: string): string {
  const bytesOf = (run: string) => Uint8Array.from(run.slice(1).split('%'), (hex) => parseInt(hex, 16));
  return text.replace(/(%[\da-f]{2})+/gi, (run) => toText.decode(bytesOf(run)));
}

/** Reads what script/game/gamehost/wire.nut wrote. */
export function replyOf<Reply>(text: string): Reply {
  const unescaped = (_: string, value: unknown) => (typeof value === 'string' ? unescape(value) : value);
  return JSON.parse(text.replaceAll("'", '"'), unescaped) as Reply;
}
