import { GameError, messageOf } from '../../../core/protocol/errors.ts';
import type { ReplyBody } from '../../../core/protocol/reply.ts';
import { seatName } from '../../../core/protocol/seat-name.ts';
import type { JsonObject } from '../../../core/util/json.ts';
import { shorten } from '../../../core/util/text.ts';
import { exportedOf } from '../../../host/operations/replays/html.ts';
import type { Exported } from '../../../host/operations/replays/protocol.ts';
import { openReplay, requestOf } from '../../../host/operations/replays/replay.ts';
import type { Client } from '../../../host/seats/client.ts';
import { startArguments } from '../plan.ts';
import { playerOf } from '../players/kinds.ts';
import type { PlayerSpec } from '../players/spec.ts';
import { blankLines, failedLines, type Ending, type Fixture, type Limits, type Line, type Run } from '../run.ts';
import { joiningAction, type Venue } from '../venue.ts';
import { Arena } from './arena.ts';
import { Chair, type Umpire } from './chair.ts';

/** All that a process needs to play one match. `players` are in the fixture's order. */
export interface Order {
  venue: Venue;
  run: Run;
  fixture: Fixture;
  players: PlayerSpec[];
}

const TICK_MS = 100;
const START_WAIT_SECONDS = 30;
const WHY_CHARS = 600;
const SECRET_VARIABLE = /KEY|TOKEN|SECRET|PASSWORD/i;

function secretsIn({ env }: Venue): string[] {
  return Object.entries(env).flatMap(([name, value = '']) =>
    SECRET_VARIABLE.test(name) && value.length >= 8 ? value : [],
  );
}

/** Never rejects: what goes wrong on our side is a result too. */
export async function playMatch(order: Order): Promise<Line[]> {
  let arena: Arena | undefined;
  let lines: Line[];
  try {
    arena = new Arena(order.venue);
    lines = await new Referee(arena, order).play();
  } catch (error) {
    lines = failedLines(order.fixture, messageOf(error));
  }
  const secrets = secretsIn(order.venue);
  for (const line of lines) {
    const why = line.why && secrets.reduce((text, secret) => text.replaceAll(secret, '[hidden]'), line.why);
    if (why) line.why = shorten(arena?.host.services.seats.secrets.of(order.run.game).text(why) ?? why, WHY_CHARS);
  }
  await arena?.close().catch(() => {});
  return lines;
}

/** Starts a match, seats its players, and reads the result from the ledger. */
class Referee implements Umpire {
  readonly arena: Arena;
  readonly limits: Limits;
  readonly seed: number;
  readonly isVersus: boolean;
  readonly #order: Order;
  readonly #ended = new AbortController();
  readonly #cutShort = new AbortController();
  readonly ended = this.#ended.signal;
  readonly cutShort = this.#cutShort.signal;
  /** The referee's own client at each seat. */
  readonly #stewards = new Map<string, Client>();
  #chairs: Chair[] = [];
  #match?: number;
  #ruling?: { chair: Chair; ending: Ending; why: string };

  constructor(arena: Arena, order: Order) {
    this.arena = arena;
    this.#order = order;
    this.limits = order.run.limits;
    this.seed = order.fixture.seed;
    this.isVersus = order.run.versus;
  }

  async play(): Promise<Line[]> {
    const { run, players: specs } = this.#order;
    const { manifest } = this.arena.pack;
    const players = await Promise.all(specs.map(playerOf));
    const seats = specs.map((_, side) => seatName(manifest.id, side + 1));
    const [start, join] = [manifest.start?.action, joiningAction(manifest)];
    const reserved = [start, join].filter((action) => action !== undefined);
    for (const [side, seat] of seats.entries()) {
      this.#stewards.set(seat, this.arena.client(`referee of side ${side + 1}`, seat, 'allow', reserved));
      await (side === 0 ? this.#begin(seat, start, startArguments(manifest, run, this.seed)) : this.#begin(seat, join));
    }
    this.#chairs = seats.map(
      (seat, side) => new Chair(this, seat, this.arena.client(`player ${side + 1}`, seat, 'deny', reserved)),
    );
    this.look();
    const ticker = setInterval(() => this.#tick(), TICK_MS);
    await Promise.all(this.#chairs.map((chair, side) => this.#attend(chair, players[side]?.(chair))));
    clearInterval(ticker);
    return this.#lines();
  }

  look(): void {
    const { match } = this.arena.host.services.seats.find(this.arena.pack.manifest.id)?.seat.table ?? {};
    if (!match || this.ended.aborted) return;
    // A game that goes back to a save goes on in a child match.
    if (this.#match === undefined || match.parent === this.#match) this.#match = match.number;
    if (match.number !== this.#match || match.endedAt !== undefined) this.#ended.abort();
  }

  rule(chair: Chair, ending: Ending, why: string): void {
    // The tokens of a player's last answers are told after the match.
    if (this.#ruling || (this.ended.aborted && ending !== 'tokens')) return;
    this.#ruling = { chair, ending, why };
    this.#ended.abort();
    this.#cutShort.abort();
  }

  #tick(): void {
    this.look();
    for (const chair of this.#chairs) chair.tick();
  }

  async #ask(seat: string, op: string, args: JsonObject = {}): Promise<ReplyBody> {
    return (await this.arena.host.call(this.#stewards.get(seat) as Client, op, { ...args, game: seat })).body;
  }

  /** With no action, the game that a fresh seat finds is the match. */
  async #begin(seat: string, action: string | undefined, args: JsonObject = {}): Promise<void> {
    let reply = await this.#ask(seat, 'observe');
    if (reply.status === 'busy' || reply.outcome === 'running')
      reply = await this.#ask(seat, 'wait', { timeout: START_WAIT_SECONDS });
    if (action && reply.rev !== undefined) reply = await this.#ask(seat, 'act', { action, args });
    while (reply.outcome === 'running') reply = await this.#ask(seat, 'wait');
    if (!reply.ok) throw new GameError(reply.code ?? 'INTERNAL', `The match did not start. ${reply.message}`);
    await this.#ask(seat, 'control', { op: 'release' });
  }

  async #attend(chair: Chair, playing?: Promise<void>): Promise<void> {
    const [ending, why]: [Ending, string] = await Promise.resolve(playing).then(
      () => ['quit', 'It stopped before the match was over.'],
      // A system call that fails is ours: it was to give the player its process or its socket.
      (error: NodeJS.ErrnoException) => [error.syscall ? 'failed' : 'crashed', messageOf(error)],
    );
    if (this.ended.aborted) return;
    await this.#ask(chair.seat, 'observe');
    this.look();
    this.rule(chair, ending, why);
  }

  async #lines(): Promise<Line[]> {
    const { ledger } = this.arena.host.services;
    const lines = blankLines(this.#order.fixture);
    for (const [side, chair] of this.#chairs.entries()) {
      const { seat, decisions, refused, tokens, seconds } = chair;
      if (this.#ruling?.ending !== 'failed') await this.#ask(seat, 'observe');
      const { result = 'ended', score = null } = ledger.matches.standing(seat, this.#match)?.part ?? {};
      Object.assign(lines[side] ?? {}, { result, score, decisions, refused, tokens, seconds }, this.#ruled(chair));
    }
    if (this.#order.fixture.skipsReplay) return lines;
    // A result stands without its replay.
    for (const [side, line] of lines.entries()) line.replay = await this.#replay(side, line).catch(() => undefined);
    return lines;
  }

  async #replay(side: number, { result }: Line): Promise<Exported> {
    const { services } = this.arena.host;
    const seat = seatName(this.arena.pack.manifest.id, side + 1);
    services.seats.secrets.of(seat).hide(secretsIn(this.#order.venue));
    const request = requestOf(services, this.#stewards.get(seat) as Client);
    const { overview, ...rest } = await exportedOf(await openReplay(request, String(this.#match), seat));
    const { players } = this.#order.fixture;
    return {
      overview: { ...overview, result, seed: this.seed, players: side === 0 ? players : players.toReversed() },
      ...rest,
    };
  }

  /** Between two players a fault forfeits the match. Which of them first reaches the limit of decisions is chance. */
  #ruled(chair: Chair): Partial<Line> {
    if (!this.#ruling) return {};
    const { ending, why } = this.#ruling;
    if (!this.isVersus || ending === 'failed' || ending === 'decisions') return { result: 'ended', ending, why };
    return chair === this.#ruling.chair ? { result: 'lost', ending, why } : { result: 'won', ending: 'opponent' };
  }
}
