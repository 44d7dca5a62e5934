import type { Battle, PRNGSeed } from '@pkmn/sim';
import { digest, GameError } from 'gamehost/pack';
import { choicesOf } from './choices.ts';
import { Knowledge } from './knowledge.ts';
import type { Dex, Library } from './library.ts';
import { OPPONENTS } from './opponent.ts';
import { linesFor, type Line, type Request, type SideId } from './protocol.ts';

/** All that is stored of a battle. Teams and the opponent's choices are kept too, so a newer pack replays it alike. */
export interface Script {
  /** Counts the seat's battles, so that two with one seed are told apart. */
  number?: number;
  seed: number;
  format: string;
  opponent: keyof typeof OPPONENTS | 'seat';
  teams: [string, string];
  /** Such as `p1 move 2`, `p1 forfeit`, or `p1 tie` when both sides ran out of time. */
  inputs: string[];
}

/** A whole number made of `bytes` bytes of the digest, from the byte `offset` on. */
function drawn(seed: number, purpose: string, bytes: number, offset = 0): number {
  return parseInt(digest(`${seed} ${purpose}`).slice(2 * offset, 2 * (offset + bytes)), 16);
}

function seedFor(seed: number, purpose: string): PRNGSeed {
  return [0, 2, 4, 6].map((offset) => drawn(seed, purpose, 2, offset)).join(',') as PRNGSeed;
}

export function newScript({ TeamGenerators, Teams }: Library, options: Omit<Script, 'teams' | 'inputs'>): Script {
  const team = (side: SideId) =>
    Teams.pack(TeamGenerators.getTeamGenerator(options.format, seedFor(options.seed, side)).getTeam());
  return { ...options, teams: [team('p1'), team('p2')], inputs: [] };
}

/** A running battle. A built-in opponent is always p2. */
export class Match {
  readonly script: Script;
  readonly battle: Battle;
  /** How far each side's knowledge has followed the log, and how far the side has been told. */
  readonly #read = { p1: 0, p2: 0 };
  readonly #told = { p1: 0, p2: 0 };
  readonly #knowledge: Partial<Record<SideId, Knowledge>> = {};
  /** Leaves out the player's choices that failed, so that a flow without them meets the same opponent. */
  #choices = 0;

  constructor({ Battle }: Library, script: Script) {
    this.script = { ...script, inputs: [] };
    this.battle = new Battle({ formatid: script.format as never, seed: seedFor(script.seed, 'battle') });
    this.battle.setPlayer('p1', { name: 'You', team: script.teams[0] });
    this.battle.setPlayer('p2', { name: 'Foe', team: script.teams[1] });
    for (const input of script.inputs) this.#apply(input);
  }

  get dex(): Dex {
    return this.battle.dex;
  }

  request(side: SideId): Request {
    const own = this.battle[side];
    const waiting = this.battle.ended || !own.activeRequest || own.isChoiceDone();
    const request = (waiting ? { wait: true, side: own.getRequestData() } : own.activeRequest) as Request;
    if (request.active) return request;
    const slots = own.active[0]?.moveSlots.map(({ id, move, pp, maxpp }) => ({ id, move, pp, maxpp }));
    return { ...request, slots };
  }

  /** Counts what the side has done and been asked. The other side's choice, until it is played, does not change it. */
  progress(side: SideId): number[] {
    return [this.script.inputs.filter((input) => input.startsWith(side)).length, this.rounds];
  }

  /** How often the simulator has gone on from the choices that it asked for. */
  get rounds(): number {
    return this.battle.inputLog.length;
  }

  /** It follows the log only when asked, so a side that nobody looks at costs nothing. */
  knowledge(side: SideId): Knowledge {
    const knowledge = (this.#knowledge[side] ??= new Knowledge(this.dex));
    for (const line of this.#linesSince(this.#read, side)) knowledge.learn(line);
    return knowledge;
  }

  /** What a side has not been told yet. */
  takeLines(side: SideId): Line[] {
    return this.#linesSince(this.#told, side);
  }

  /** Plays the player's command, and the opponent's up to the player's next decision. False if it turned out not to be possible. */
  play(command: string, side: SideId = 'p1'): boolean {
    const { opponent } = this.script;
    if (!this.#apply(`${side} ${command}`)) return false;
    if (opponent === 'seat') return true;
    for (let tries = 0; !this.battle.ended && this.request('p1').wait; tries++) {
      const choice = tries < 50 ? this.pick('p2', opponent) : undefined;
      if (!choice) throw new GameError('STUCK', 'The simulator asks nobody for a choice. Forfeit, and start again.');
      this.#apply(`p2 ${choice.command}`);
    }
    return true;
  }

  /** The choice of a built-in player, made from what that side may know. */
  pick(side: SideId, player: keyof typeof OPPONENTS): ReturnType<(typeof OPPONENTS)['random']> {
    const request = this.request(side);
    let draws = 0;
    const random = () => drawn(this.script.seed, `${side} ${this.#choices} ${draws++}`, 4) / 2 ** 32;
    return OPPONENTS[player]({
      side,
      request,
      knowledge: () => this.knowledge(side),
      choices: choicesOf(request),
      dex: this.dex,
      random,
    });
  }

  /** A choice that fails is kept too: it may have taught its side that it is trapped. */
  #apply(input: string): boolean {
    const [side, command] = [input.slice(0, 2) as SideId, input.slice(3)];
    this.script.inputs.push(input);
    const { battle } = this;
    const accepted =
      command === 'forfeit' ? battle.lose(side) : command === 'tie' ? battle.tie() : battle.choose(side, command);
    if (accepted || side === 'p2') this.#choices++;
    return Boolean(accepted);
  }

  #linesSince(marks: Record<SideId, number>, side: SideId): Line[] {
    const fresh = this.battle.log.slice(marks[side]);
    marks[side] += fresh.length;
    return linesFor(side, fresh);
  }
}
