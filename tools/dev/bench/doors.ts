import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { OperationName } from '../../../core/protocol/operations.ts';
import type { JsonObject } from '../../../core/util/json.ts';
import type { State } from '../../../host/doors/console/protocol.ts';
import { builtFile, CLI_FILE, PACKAGE_ROOT } from '../../../host/paths.ts';
import { consoleSession, post, served } from './http.ts';
import type { Home, Lab } from './lab.ts';
import { figure, typical, type Table } from './measure.ts';
import { lightPack, type LightOptions } from './packs.ts';
import { HANDSHAKE } from './stdio.ts';

type Call = [label: string, op: OperationName, args: JsonObject];

/** The median time of each call, or nothing where the door does not offer it. */
type Door = (home: Home, game: string, lab: Lab) => Promise<(number | undefined)[]>;

const ROUNDS = 40;
const CALLS: Call[] = [
  ['games', 'games', {}],
  ['observe', 'observe', {}],
  ['act', 'act', { action: 'add', args: { n: 1 } }],
  ['wait', 'wait', {}],
  ['guide', 'guide', {}],
  ['guide search', 'guide', { query: 'piece0x3 moves' }],
  ['flow list', 'flow', { op: 'list' }],
  ['flow run', 'flow', { op: 'run', name: 'twice' }],
  ['control', 'control', {}],
  ['review', 'review', {}],
];

function callsFor(game: string): Call[] {
  return CALLS.map(([label, op, args]) => [label, op, op === 'games' ? args : { ...args, game }]);
}

async function timeAll(
  game: string,
  call: (op: OperationName, args: JsonObject) => Promise<unknown>,
  rounds = ROUNDS,
): Promise<number[]> {
  const times: number[] = [];
  for (const [, op, args] of callsFor(game)) times.push(await typical(rounds, () => call(op, args)));
  return times;
}

const PYTHON = `import gamehost, json, statistics, sys, time
def timed(op, args):
    start = time.perf_counter()
    assert client.call(op, **args).ok
    return 1000 * (time.perf_counter() - start)
with gamehost.connect() as client:
    print(json.dumps([statistics.median(timed(op, args) for _ in range(${ROUNDS})) for _, op, args in json.loads(sys.argv[1])]))`;

const DOOR_TIMERS: Record<string, Door> = {
  async 'MCP, stdio'(home, game) {
    const agent = await home.mcp();
    return timeAll(game, (op, args) => agent.text(op, args));
  },

  async 'MCP, HTTP'(home, game) {
    const { url, headers } = await served(home, 'mcp');
    let id = 0;
    const rpc = (method: string, params: object) =>
      post(
        `${url}/mcp`,
        { ...headers, accept: 'application/json, text/event-stream' },
        { jsonrpc: '2.0', id: ++id, method, params },
      );
    headers['mcp-session-id'] = (await rpc('initialize', HANDSHAKE)).response.headers.get('mcp-session-id') ?? '';
    return timeAll(game, (name, args) => rpc('tools/call', { name, arguments: args }));
  },

  async 'JSON API'(home, game) {
    const { url, headers } = await served(home, 'api');
    return timeAll(game, (op, args) => post(`${url}/api/${op}`, headers, args));
  },

  Shell(home, game) {
    const flags = (args: JsonObject) =>
      Object.entries(args).map(
        ([name, value]) => `--${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`,
      );
    return timeAll(game, (op, args) => home.run(op, ...flags(args), '--as', 'bench'), 10);
  },

  async TypeScript(home, game) {
    const { connect } = (await import(
      pathToFileURL(builtFile('client.js')).href
    )) as typeof import('../../client/index.ts');
    const client = await connect({ home: home.dir });
    const call = async (op: OperationName, args: JsonObject) => {
      const reply = await client.call(op, args);
      if (!reply.ok) throw new Error(reply.message);
    };
    return timeAll(game, call).finally(() => client.close());
  },

  async Python(home, game, lab) {
    const env = { ...home.env, PYTHONPATH: join(PACKAGE_ROOT, 'tools', 'python'), GAMEHOST_CLI: CLI_FILE };
    return JSON.parse(
      await lab.start('python3', ['-B', '-c', PYTHON, JSON.stringify(callsFor(game))], env)(),
    ) as number[];
  },

  async Console(home, game) {
    const { url, headers } = await consoleSession(home);
    const command = (name: string, body = {}) => post(`${url}/api/${name}`, headers, { game, ...body });
    const state = () => post(`${url}/api/state?seat=${game}`, headers);
    const act = async () => {
      const { seat } = JSON.parse((await state()).text) as State;
      return command('act', { action: 'add', args: { n: 1 }, view: seat?.view?.id });
    };
    await command('takeover');
    const offered: Record<string, () => Promise<unknown>> = {
      games: state,
      observe: () => command('read'),
      act,
      wait: () => command('wait'),
      'flow run': () => command('run', { name: 'twice' }),
      review: () => command('review'),
    };
    const times: (number | undefined)[] = [];
    for (const [label] of CALLS) times.push(offered[label] && (await typical(ROUNDS, offered[label])));
    return times;
  },
};

async function doors(lab: Lab, title: string, options: LightOptions): Promise<Table> {
  const home = lab.home().install('light', lightPack('light', options));
  const columns: (number | undefined)[][] = [];
  // Each door has a seat of its own, so none waits for another's lease.
  for (const door of Object.values(DOOR_TIMERS)) columns.push(await door(home, `light:${columns.length + 2}`, lab));
  const lines = CALLS.map(([label], row) => [
    label,
    ...columns.map((times) => (times[row] === undefined ? '' : figure(times[row]))),
  ]);
  return { title, head: ['', ...Object.keys(DOOR_TIMERS)], lines };
}

export const DOORS = {
  smallDoors: (lab: Lab) => doors(lab, 'Every operation through every door, on a small pack (ms)', {}),
  largeDoors: (lab: Lab) =>
    doors(lab, 'The same with a view of 100 KB, 100 actions and 100 pages (ms)', {
      rows: 1_000,
      actions: 100,
      pages: 100,
    }),
};
