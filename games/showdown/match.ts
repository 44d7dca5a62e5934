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
  opponent: keyof typeof OPPONENTS;
  teams: [string, string];
  /** Such as `p1 move 2`, or `p1 forfeit`. */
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

/** A running battle. The player is p1. */
export class Match {
  readonly script: Script;
  readonly battle: Battle;
  readonly knowledge = { p1: new Knowledge(), p2: new Knowledge() };
  /** The share of each side's health that was left at each turn, as the player saw it. */
  readonly course: { turn: number; p1: number; p2: number }[] = [];
  #linesRead = 0;
  /** Leaves out the player's choices that failed, so that a flow without them meets the same opponent. */
  #choices = 0;
  #unread: Line[] = [];

  constructor({ Battle }: Library, script: Script) {
    this.script = { ...script, inputs: [] };
    this.battle = new Battle({ formatid: script.format as never, seed: seedFor(script.seed, 'battle') });
    this.battle.setPlayer('p1', { name: 'You', team: script.teams[0] });
    this.battle.setPlayer('p2', { name: 'Foe', team: script.teams[1] });
    this.#readLog();
    for (const input of script.inputs) this.#apply(input);
  }

  get dex(): Dex {
    return this.battle.dex;
  }

  request(side: SideId): Request {
    const { activeRequest } = this.battle[side];
    const waiting = this.battle.ended || !activeRequest || this.battle[side].isChoiceDone();
    return (waiting ? { wait: true, side: this.battle[side].getRequestData() } : activeRequest) as Request;
  }

  /** What the player has not been told yet. */
  takeLines(): Line[] {
    return this.#unread.splice(0);
  }

  /** Plays the player's command, and the opponent's up to the player's next decision. False if it turned out not to be possible. */
  play(command: string): boolean {
    if (!this.#apply(`p1 ${command}`)) return false;
    for (let tries = 0; !this.battle.ended && this.request('p1').wait; tries++) {
      const choice = tries < 50 ? this.pick('p2', this.script.opponent) : undefined;
      if (!choice) throw new GameError('STUCK', 'The simulator asks nobody for a choice. Forfeit, and start again.');
      this.#apply(`p2 ${choice.command}`);
    }
    return true;
  }

  /** The choice of a built-in player, made from what that side may know. */
  pick(side: SideId, player: Script['opponent']): ReturnType<(typeof OPPONENTS)['random']> {
    const request = this.request(side);
    let draws = 0;
    const random = () => drawn(this.script.seed, `${side} ${this.#choices} ${draws++}`, 4) / 2 ** 32;
    return OPPONENTS[player]({
      side,
      request,
      knowledge: this.knowledge[side],
      choices: choicesOf(request),
      dex: this.dex,
      random,
    });
  }

  /** A choice that fails is kept too: it may have taught its side that it is trapped. */
  #apply(input: string): boolean {
    const [side, command] = [input.slice(0, 2) as SideId, input.slice(3)];
    this.script.inputs.push(input);
    const accepted = command === 'forfeit' ? this.battle.lose(side) : this.battle.choose(side, command);
    if (accepted || side === 'p2') this.#choices++;
    this.#readLog();
    return Boolean(accepted);
  }

  #readLog(): void {
    const fresh = this.battle.log.slice(this.#linesRead);
    this.#linesRead = this.battle.log.length;
    for (const line of linesFor('p2', fresh)) this.knowledge.p2.learn(line);
    for (const line of linesFor('p1', fresh)) {
      this.knowledge.p1.learn(line);
      this.#unread.push(line);
      if (line.kind === 'turn' || line.kind === 'win')
        this.course.push({ turn: this.course.length, p1: this.#healthLeft('p1'), p2: this.#healthLeft('p2') });
    }
  }

  #healthLeft(side: SideId): number {
    const { size, seen } = this.knowledge.p1.sides[side];
    return Math.round(100 - [...seen.values()].reduce((lost, { percent }) => lost + 100 - percent, 0) / size);
  }
}
