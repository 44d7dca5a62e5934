import { execFile } from 'node:child_process';
import { beforeAll, expect, test } from 'vitest';
import { INSTRUCTIONS } from '../../core/protocol/operations.ts';
import { serve } from '../host/http-support.ts';
import { openHome, scratch, writeFiles } from '../support/home.ts';
import { startModel } from './model.ts';
import { commandOf, environmentOf, installedVersion, installVendors, VENDORS } from './vendors.ts';

const TURNS = 3;
const CLIENT_MS = 180_000;

/** Its view is long, and full of what clients tend to escape. */
const LATE_PACK = {
  'plugin.json': {
    id: 'late',
    version: '1.0.0',
    host: '>=0.1.0',
    game: { name: 'Late', versions: '*' },
    actions: {
      say: {
        description: 'Say words.',
        kind: 'write',
        input: { type: 'object', properties: { words: { type: 'string' } } },
      },
    },
  },
  'index.ts': `import { section } from 'gamehost/pack';
    const rows = Array.from({ length: 150 }, (_, n) => ['row' + n, n + ' "quoted" <b>&amp;</b> a\\\\b $HOME 塔 é 😀']);
    export default {
      read: (ctx) => ctx.saved.words ?? 'nothing',
      view: (words) => ({
        status: 'turn',
        basis: words,
        sections: { heard: section({ words }), wall: section(Object.fromEntries(rows)) },
        legal: [{ action: 'say' }],
      }),
      prepare: (ctx, { args }) => ((ctx.saved.words = args.words), { outcome: 'done' }),
    };`,
};
const WORDS = 'ça "va" <b> 塔';

/** Plays with the SDK's client, which alters nothing. The games are seeded, so any home gives the same replies. */
async function referenceCalls() {
  const home = openHome();
  const agent = await home.mcp();
  const calls = [];
  const call = async (tool, args, dropsPack) => {
    if (dropsPack) await home.install(LATE_PACK);
    calls.push({ tool, args, dropsPack, reply: await agent.text(tool, args) });
    return calls.at(-1).reply;
  };
  const game = 'showdown';
  await call('observe', { game });
  await call('act', { game, action: 'start', args: { seed: 1 } });
  for (let turn = 0; turn < TURNS; turn++) {
    const [move] = (await home.json(['observe', game])).legal;
    expect(await call('act', { game, ...move })).toMatch(/^done/);
  }
  expect(await call('act', { game, action: 'move', args: { move: 'nosuchmove' } })).toContain('NOT_LEGAL');
  expect((await call('observe', { game: 'late' }, true)).length).toBeGreaterThan(6_000);
  expect(await call('act', { game: 'late', action: 'say', args: { words: WORDS } })).toContain(WORDS);
  return calls;
}

function runClient(vendor, options) {
  return new Promise((resolve) => {
    const child = execFile(
      process.execPath,
      commandOf(vendor),
      { ...options, timeout: CLIENT_MS },
      (error, stdout, stderr) => resolve({ failed: Boolean(error), output: stdout + stderr }),
    );
    child.stdin.end();
  });
}

let reference;
beforeAll(installVendors);

const RUNS = VENDORS.flatMap((vendor) =>
  ['stdio', 'HTTP'].map((transport) => [vendor.id, vendor.version, transport, vendor]),
);

test.each(RUNS)(
  '%s %s over %s plays, gets our text whole, and plays a pack dropped in',
  async (_, version, transport, vendor) => {
    expect(installedVersion(vendor)).toBe(version);
    reference ??= await referenceCalls();
    const [user, cwd] = [scratch('user'), scratch('project')];
    const home = openHome({ env: { HOME: user, USERPROFILE: user } });
    const model = await startModel(
      reference.map((call) => ({ ...call, before: call.dropsPack ? () => home.install(LATE_PACK) : undefined })),
    );
    writeFiles(user, vendor.files(model.url));
    const overHttp = transport === 'HTTP' ? ['--url', (await serve(home)).url] : [];
    const { file, token, entry } = await home.json(['connect', vendor.id, '--write', ...overHttp], { cwd });
    expect(file).toContain(user);

    const env = { ...environmentOf(vendor, user, model.url), ...(token && { [entry.bearer_token_env_var]: token }) };
    const { failed, output } = await runClient(vendor, { cwd, env });
    expect({ failed, replies: model.results.length }, output).toEqual({ failed: false, replies: reference.length });
    for (const [step, { reply }] of reference.entries()) {
      const expected = (reply.startsWith('refused') && vendor.refusalAs?.(reply)) || reply;
      expect(model.results[step], `call ${step + 1}`).toContain(expected);
    }
    const hasHandle = model.results[0].includes('_caller=');
    expect(hasHandle, 'it calls without a session').toBe(transport === 'HTTP' && Boolean(vendor.isSessionless));
    const hasInstructions = model.requests.at(-1).includes(JSON.stringify(INSTRUCTIONS).slice(1, -1));
    expect(hasInstructions, "the server's instructions reach the model").toBe(true);
    expect((await home.json(['review', 'showdown'])).outcomes).toEqual({ done: TURNS + 1 });
    expect((await home.json(['observe', 'late'])).view.heard.words).toBe(WORDS);
  },
);
