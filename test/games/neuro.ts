import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { openHome } from '../support/home.ts';
import { freePort } from '../support/shared.ts';

const REDIAL_MS = 100;

/** What the protocol lets a server send, and nothing else. */
function breach({ command, data, ...rest }, ids) {
  if (Object.keys(rest).length > 0) return 'a field outside the envelope';
  if (command === 'actions/reregister_all') return data === undefined ? undefined : 'data where there is none';
  if (command === 'startup')
    return ['sessionId', 'characterId', 'displayName'].every((key) => typeof data.session[key] === 'string')
      ? undefined
      : 'a bad session';
  if (command !== 'action') return 'an unknown command';
  if (typeof data.id !== 'string' || ids.has(data.id)) return 'an id that is not new';
  ids.add(data.id);
  return typeof data.name === 'string' && ['string', 'undefined'].includes(typeof data.data)
    ? undefined
    : 'a bad action';
}

/** A stand-in for the game's side of the Neuro API, with the habits of the official SDKs. The test is its game. */
export class NeuroGame {
  /** Every `action` that came. */
  actions = [];
  breaches = [];
  registered = new Map();
  onAction = () => {};
  #ids = new Set();
  #queue = [];
  #socket;
  #redial;
  #stopped = false;

  /** With `emptyTable` it is a Lua mod, whose encoder cannot tell an empty list from an empty object. */
  constructor(port, name = 'Stand-in', { emptyTable } = {}) {
    this.emptyTable = emptyTable;
    this.port = port;
    this.name = name;
    onTestFinished(() => {
      this.stop();
      expect(this.breaches).toEqual([]);
    });
  }

  /** Dials until it is stopped. What was queued is sent once, so a reconnect repeats nothing. */
  start(options = {}) {
    const socket = (this.#socket = new WebSocket(`ws://127.0.0.1:${this.port}`, options));
    socket.on('error', () => {});
    socket.on('open', () => this.#queue.splice(0).forEach((text) => socket.send(text)));
    socket.on('message', (text, binary) => this.#heard(JSON.parse(text.toString()), binary));
    socket.on(
      'close',
      () => (this.#redial = this.#stopped ? undefined : setTimeout(() => this.start(options), REDIAL_MS)),
    );
    return this;
  }

  async drop() {
    this.#socket.terminate();
    await once(this.#socket, 'close');
  }

  stop() {
    this.#stopped = true;
    clearTimeout(this.#redial);
    this.#socket?.terminate();
  }

  raw(text) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(text);
    else this.#queue.push(text);
  }

  send(command, data) {
    const encode = (_, value) =>
      value && typeof value === 'object' && Object.keys(value).length === 0 ? this.emptyTable : value;
    this.raw(JSON.stringify({ command, game: this.name, data }, this.emptyTable && encode));
  }

  context(message) {
    this.send('context', { message, silent: true });
  }

  register(...actions) {
    for (const action of actions) this.registered.set(action.name, action);
    this.send('actions/register', { actions });
  }

  unregister(...names) {
    for (const name of names) this.registered.delete(name);
    this.send('actions/unregister', { action_names: names });
  }

  force(query, names, more = { state: null }) {
    this.send('actions/force', { query, action_names: names, ...more });
  }

  result({ id }, success, message = null) {
    this.send('action/result', { id, success, message });
  }

  #heard(frame, binary) {
    const wrong = binary ? 'a binary frame' : breach(frame, this.#ids);
    if (wrong) this.breaches.push([wrong, frame]);
    if (frame.command === 'actions/reregister_all') this.register(...this.registered.values());
    if (frame.command !== 'action') return;
    const { schema } = this.registered.get(frame.data.name) ?? {};
    if (this.registered.has(frame.data.name) && Object.keys(schema ?? {}).length > 0 !== 'data' in frame.data)
      this.breaches.push(['arguments that do not go with the schema', frame]);
    this.actions.push(frame.data);
    this.onAction(frame.data, JSON.parse(frame.data.data ?? '{}'));
  }
}

/** A stand-in game: doors without end, each turn with a new schema, and its force before its action. */
export function startCorridor(port, name = 'Corridor') {
  const game = new NeuroGame(port, name);
  let room = 1;
  const doors = () => [`left${room}`, `right${room}`];
  const ask = () => {
    game.force('Pick a door.', ['open_door'], { state: JSON.stringify({ room, lamp: 'lit' }) });
    const schema = { type: 'object', properties: { door: { enum: doors() } }, required: ['door'] };
    game.register({ name: 'open_door', description: 'Go through a door.', schema });
  };
  game.onAction = (action, { door }) => {
    if (action.name === 'shout') return game.result(action, true, 'It echoes.');
    if (!doors().includes(door)) return game.breaches.push(['a door that is not there', action]);
    game.unregister('open_door');
    game.result(action, true);
    game.context(`You enter room ${++room}.`);
    return ask();
  };
  game.send('startup');
  game.context(`Welcome to ${name}.`);
  game.register({ name: 'shout', description: 'Make a noise.', schema: {} });
  ask();
  return game.start();
}

/** A home whose pack will listen on a free port, and an agent there. */
export async function neuroHome(settings = {}, args = ['neuro']) {
  const port = await freePort();
  const home = openHome({ config: { games: { neuro: { port, ...settings } } } });
  return { port, home, agent: await home.mcp(args) };
}
