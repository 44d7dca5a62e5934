import { hash } from 'node:crypto';
import { fault } from '../../core/protocol/errors.ts';

export type StateCopies = [name: string, json: string][];

/** The newest entries of a map, by when they were last put. */
export class Newest<Value> extends Map<string, Value> {
  readonly #count: number;

  constructor(count: number) {
    super();
    this.#count = count;
  }

  put(key: string, value: Value): void {
    this.delete(key);
    this.set(key, value);
    for (const oldest of this.keys()) if (this.size > this.#count) this.delete(oldest);
  }
}

export const STATES_ACTED_ON = 8;
const STATES_READ = 4;

/** The pack's recent states, as JSON, so that no hook can change one that another will get. The host has only names. */
export class States {
  readonly #read = new Newest<string>(STATES_READ);
  /** Apart, so that no amount of reading pushes out the state that an action is still to be judged against. */
  readonly #actedOn = new Newest<string>(STATES_ACTED_ON);
  #last?: { json: string; name: string };

  add(state: unknown): string {
    const json = JSON.stringify(state);
    if (json !== this.#last?.json) this.#last = { json, name: hash('sha1', json, 'base64url') };
    const { name } = this.#last;
    this.#read.put(name, this.#last.json);
    return name;
  }

  hold(name: string | undefined): void {
    const json = name === undefined ? undefined : this.#find(name);
    if (name !== undefined && json !== undefined) this.#actedOn.put(name, json);
  }

  jsonOf(name: string): string {
    const json = this.#find(name);
    if (json === undefined) throw fault('STALE', 'The pack was started again since the game was read.');
    return json;
  }

  get(name: string): unknown {
    return JSON.parse(this.jsonOf(name));
  }

  copies(): StateCopies {
    return [...this.#actedOn, ...this.#read];
  }

  adopt(copies: StateCopies): void {
    for (const [name, json] of copies.slice(0, STATES_ACTED_ON)) this.#actedOn.put(name, json);
    for (const [name, json] of copies) this.#read.put(name, json);
  }

  #find(name: string): string | undefined {
    return this.#read.get(name) ?? this.#actedOn.get(name);
  }
}
