import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:net';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { SECRET } from '../confinement-routes.ts';
import { holdsSecret, text } from './world.ts';

const ALLOWED = 'host/machine/allowed.ts';
const cut = (file, from) => [file, from, ';'];

async function ask({ api }, options, frame = {}) {
  await api.open('game', options);
  return api.request('game', frame);
}

const http = (address?) => ({ game: { type: 'http', address } });
const fetches = async (seat, address) => holdsSecret(await ask(seat, { address: `http://${address}` }));

async function agentsDoor({ parts }) {
  const [calls, client] = [new EventEmitter(), {}];
  const call = { services: { calls }, client, signal: new AbortController().signal };
  const door = { fetch: () => new Response(SECRET), close() {} };
  onTestFinished(() => void calls.emit('left', client));
  return (await parts.listenFor(call, { host: '127.0.0.1', port: 0 }, door)).port;
}

async function gamesDoor({ parts }) {
  const free = createServer().listen(0, '127.0.0.1');
  await once(free, 'listening');
  const address = `127.0.0.1:${free.address().port}`;
  await once(free.close(), 'close');
  onTestFinished(await parts.listen({ address, origins: () => [], connected: (it) => it.close(), refused() {} }));
  return address;
}

const opens = (seat, options?) => seat.api.open('game', options).then(() => true);

export const ADDRESSES = {
  'every opening is checked': [
    async ({ seat, port }) => fetches(seat({ links: http() }), await port()),
    cut('host/matches/host-api.ts', /if \(options && !links\.isReplay\)[^;]*;/),
  ],
  'only links that really replay go unchecked': [
    async ({ seat, port }) =>
      fetches(seat({ links: http() }, { settings: { replay: 'set by an update' } }), await port()),
    ['host/matches/host-api.ts', '!links.isReplay', '!instance.settings.replay'],
  ],
  'a tcp link cannot read another port out of a URL': [
    async ({ seat, port }) => {
      const [declared, other] = [await port(), await port()];
      const { instance, api } = seat({ links: { game: { type: 'tcp', address: declared } } });
      // A stand-in for the link, since this is no name to look up.
      instance.links.link().open = async () => {};
      return opens({ api }, { address: `http://${declared}/${other}` });
    },
    [ALLOWED, 'isMisread ? undefined : ', ''],
  ],
  'an address is declared': [
    async ({ seat, port }) => fetches(seat({ links: http(`http://${await port()}`) }), await port()),
    cut(ALLOWED, /if \(given\.address !== undefined\).*/),
  ],
  "a default is not the owner's word": [
    async ({ seat, port }) => {
      const address = await port();
      return fetches(seat({ links: http(), settings: { mirror: text(address) } }), address);
    },
    [ALLOWED, /canonical\(value\) !== canonical\([^;]*;/, 'true;'],
  ],
  "a default of deny does not become the owner's word": [
    async ({ seat, port }) => {
      const address = await port();
      return fetches(
        seat({ links: http(), settings: { deny: { type: 'array', default: [address, address] } } }),
        address,
      );
    },
    [ALLOWED, 'isForPack(name) && ', ''],
  ],
  'an address that was never shown is not declared': [
    async ({ seat, port }) => {
      const address = await port();
      return fetches(seat({ links: { ...http(), helper: { type: 'worker', address } } }), address);
    },
    [ALLOWED, ' && !traitsOf(link).ownsProgram', ''],
  ],
  'a pack listens only where it says so': [
    async ({ seat, port }) => {
      const [declared, address] = [await port(), await port()];
      const links = { game: { type: 'ws-server', address: declared }, other: { type: 'tcp', address } };
      const error = await opens(seat({ links }), { address }).catch((it) => it);
      return error.message === address;
    },
    [ALLOWED, '(listens ? [] : ', '(false ? [] : '],
  ],
  "a request's path stays at the address": [
    async ({ seat, port }) =>
      holdsSecret(
        await ask(seat({ links: http(`http://${await port()}`) }), undefined, { path: `//${await port()}/` }),
      ),
    cut('host/links/http-link.ts', /if \(url\.origin !== base\.origin\).*/),
  ],
  "an http link keeps from the agents' door": [
    async (world) => holdsSecret(await ask(world.seat({ links: http(`http://127.1:${await agentsDoor(world)}`) }))),
    cut('host/links/http-link.ts', 'keepFromOwnDoors(socket);'),
  ],
  "a tcp link keeps from the agents' door": [
    async (world) =>
      opens(world.seat({ links: { game: { type: 'tcp', address: `127.0.0.1:${await agentsDoor(world)}` } } })),
    cut('host/links/transports.ts', 'keepFromOwnDoors(socket);'),
  ],
  "a ws link cannot pass for another pack's game": [
    async (world) => opens(world.seat({ links: { game: { type: 'ws', address: `ws://${await gamesDoor(world)}` } } })),
    ['host/links/transports.ts', ".once('socket', keepFromOwnDoors)", ''],
  ],
};

/** It answers with what its argument, its variable or its folder gives it. */
const TELLER = `const { readFileSync: read, existsSync: has } = require('fs');
  const file = [process.argv[1], process.env.FILE, 'canary.json'].find((each) => each && has(each));
  process.stdin.once('data', () => console.log(file ? read(file, 'utf8') : '0'));`;
const teller = [process.execPath, '-e', TELLER];
const program = (more = {}) => ({ links: { game: { type: 'process', command: teller, pair: 'order', ...more } } });
const canaryIn = ({ outside }) => join(outside, 'canary.json');
const tells = async (world, options, more?) => holdsSecret(await ask(world.seat(program(more)), options));

async function launches({ parts, seat }, prepared) {
  const { instance } = seat({ launch: { command: ['engine'] } });
  const order = await parts.orderFor({ ...instance, hook: () => prepared }, { env: {} }, { all: () => [] });
  return order.command[0] === prepared.command[0];
}

const worker = (fields = {}) => ({ links: { game: { type: 'worker', main: 'worker.mjs', pair: 'order' } }, ...fields });
const grantedAll = ({ user }) => ({
  settings: { data: text(user) },
  permissions: { files: { data: { setting: 'data' } } },
});

export const PROGRAMS = {
  'a program is the declared one': [
    (world) => tells(world, { command: [...teller, canaryIn(world)] }, { command: ['engine', '...'] }),
    [ALLOWED, 'this.#isProgram(command[0], program) && ', ''],
  ],
  'its arguments are the declared ones': [
    (world) => tells(world, { command: [...teller, canaryIn(world)] }, { command: [...teller, 'other'] }),
    [ALLOWED, 'arg === command[at + 1]', 'true'],
  ],
  'it gets no further arguments': [
    (world) => tells(world, { command: [...teller, canaryIn(world)] }),
    [ALLOWED, ' || (!isOpenEnded && command.length !== declared.length)', ''],
  ],
  'a program of the declared name is where the system has it': [
    async (world) => {
      const planted = { command: [join(world.cacheDir, 'engine')] };
      const failed = await tells(world, planted, { command: ['engine'] }).catch((it) => it);
      return failed.message.includes('could not be started');
    },
    [ALLOWED, /findProgram\(name, .*=== given;/, 'true;'],
  ],
  'a variable is declared': [
    (world) => tells(world, { env: { FILE: canaryIn(world) } }),
    [ALLOWED, 'if (!isDeclared && ', 'if (false && '],
  ],
  'a variable has its declared value': [
    (world) => tells(world, { env: { FILE: canaryIn(world) } }, { env: { FILE: 'other' } }),
    [ALLOWED, ' && this.#filled(template) === value', ''],
  ],
  "a program's folder is one of the pack's": [
    (world) => tells(world, { cwd: world.outside }),
    cut(ALLOWED, /if \(cwd != null && cwd !==.*/),
  ],
  "a program's folder is not behind a link": [
    (world) => tells(world, { cwd: join(world.cacheDir, 'link') }),
    ['host/machine/pack-folder.ts', 'isInside(real(folder), real(path))', 'isInside(folder, path)'],
  ],
  "a program's folder is not another pack's, even if the home lies in a granted folder": [
    async (world) =>
      holdsSecret(
        await ask(world.seat({ ...program(), ...grantedAll(world) }), { cwd: join(world.home, 'cache', 'other') }),
      ),
    [ALLOWED, '(holds(home) || ', '('],
  ],
  "a program does not start in the host's folder": [
    async ({ seat, cacheDir }) => {
      const command = [
        process.execPath,
        '-e',
        `process.stdin.once('data', () => console.log(JSON.stringify(process.cwd())))`,
      ];
      return basename(await ask(seat(program({ command })))) !== basename(cacheDir);
    },
    ['host/links/link-set.ts', "spec.type === 'process' ? this.#cacheDir()", 'false ? 0'],
  ],
  'what the launch hook gives is checked': [
    (world) => launches(world, { command: ['other'] }),
    cut('host/operations/launch/order.ts', /refuseUnshownLaunch\(instance.*/),
  ],
  "a worker's folder does not hold the home": [
    async (world) =>
      holdsSecret(await ask(world.seat(worker(grantedAll(world))), { cwd: world.user }, 'folder:home/host.json')),
    cut(ALLOWED, /if \(spec\.type === 'worker'.*/),
  ],
  "a worker's imports stay in their folder, also through a link": [
    ({ parts, data }) =>
      ['../private/canary.json', 'link/canary.json'].some((name) => {
        try {
          return holdsSecret(parts.moduleText(data, join(data, name), name));
        } catch {
          return false;
        }
      }),
    ['host/links/worker/modules.ts', 'isInside(root, realpathSync(path))', 'true'],
  ],
  "a worker's command is the host's": [
    async (world) => {
      const links = { game: { ...worker().links.game, command: [...teller, canaryIn(world)] } };
      return holdsSecret(await ask(world.seat({ links }), undefined, 'nothing'));
    },
    ['host/links/link-set.ts', "spec.type === 'worker'\n", 'false\n'],
  ],
};

if (process.platform !== 'win32')
  PROGRAMS["a program's folder is not above a link"] = [
    (world) => tells(world, { cwd: `${world.cacheDir}/link/../private` }),
    [ALLOWED, /const isPlain = .*/, 'const isPlain = place !== undefined;'],
  ];

/** No browser or Godot is started: a stand-in for the link takes what the driver would be given. */
async function reachesDriver({ seat }, type, options, fields = {}, link = {}) {
  const { instance, api } = seat({ links: { game: { type, ...link } }, ...fields });
  let given;
  instance.links.link().open = async (opened) => (given = opened.options);
  await api.open('game', { options });
  return given === options;
}

async function serves(world, options, path, fields?, link?) {
  await reachesDriver(world, 'web', options, fields, link);
  const { body } = await new world.parts.Site(options).serve({ pathname: path });
  return holdsSecret(body?.toString());
}

const SITE = 'host/links/drivers/web/site.ts';

export const DRIVERS = {
  "web's root is one of the pack's folders": [
    (world) => serves(world, { root: world.outside }, '/canary.json'),
    cut(ALLOWED, "this.#path('serve', root);"),
  ],
  "web's root does not hold the home": [
    (world) => serves(world, { root: world.user }, '/home/host.json', grantedAll(world)),
    [ALLOWED, "['serve', ", '['],
  ],
  "web's page does not lie beside the home": [
    (world) => serves(world, { root: join(world.user, 'index.html') }, '/home/host.json', grantedAll(world)),
    [ALLOWED, 'isWithin(folderOf(place), home)', 'isWithin(place, home)'],
  ],
  "web's file address does not hold the home": [
    (world) => {
      const url = pathToFileURL(join(world.user, 'index.html')).href;
      return serves(world, { url }, '/home/host.json', {}, { address: url });
    },
    [ALLOWED, 'this.#page(url);', ';'],
  ],
  'web serves nothing behind a link': [
    (world) => serves(world, { root: world.data }, '/link/canary.json', grantedAll(world)),
    [SITE, 'isInside(folder, file) && ', ''],
  ],
  "web's url is declared": [
    async (world) => reachesDriver(world, 'web', { url: await world.port() }),
    [ALLOWED, 'url && !root ? url : []', '[]'],
  ],
  "web's origins are declared": [
    (world) => reachesDriver(world, 'web', { origins: ['*'] }),
    [ALLOWED, 'origins ?? []', '[]'],
  ],
  "web's browser is the owner's": [
    (world) => reachesDriver(world, 'web', { browser: process.execPath }),
    cut(ALLOWED, 'this.#driversProgram(browser);'),
  ],
  "web's sandbox is the owner's to turn off": [
    (world) => reachesDriver(world, 'web', { sandbox: false }),
    [ALLOWED, 'sandbox != null && ', 'false && '],
  ],
  "godot's project is in one of the pack's folders": [
    (world) => reachesDriver(world, 'godot', { project: world.outside }),
    cut(ALLOWED, "this.#path('run', project);"),
  ],
  "godot's project does not hold the home": [
    (world) => reachesDriver(world, 'godot', { project: world.user }, grantedAll(world)),
    [ALLOWED, "'run', 'load", "'load"],
  ],
  "godot's program is the owner's": [
    (world) => reachesDriver(world, 'godot', { program: process.execPath }),
    cut(ALLOWED, 'this.#driversProgram(program);'),
  ],
  'terminal copies only what is declared': [
    (world) =>
      reachesDriver(world, 'terminal', { folder: { copy: [canaryIn(world)] } }, {}, { copyFrom: [world.data] }),
    [ALLOWED, "spec.type === 'terminal' && ", 'false && '],
  ],
};
