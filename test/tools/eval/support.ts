import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { CLEAN_ENV, CLI, openHome, scratch, writeFiles } from '../../support/home.ts';

/** Three picks from 1 to 3. The score is their sum plus the seed, and a sum of 8 wins. */
const PICKS = {
  'plugin.json': {
    id: 'picks',
    version: '1.0.0',
    host: '>=0.1.1',
    game: { name: 'Picks', versions: '*' },
    settings: { password: { type: 'string', secret: true, description: 'Unused' } },
    start: { action: 'start', seed: 'seed' },
    actions: {
      start: {
        description: 'Start.',
        kind: 'write',
        input: { type: 'object', properties: { seed: { type: 'integer' }, breaks: { type: 'boolean' } } },
      },
      pick: { description: 'Pick.', kind: 'write', input: { type: 'object', properties: { n: { type: 'integer' } } } },
    },
  },
  'index.ts': `import { section } from 'gamehost/pack';
    export default {
      read: (ctx) => ctx.saved.game ?? null,
      view(game) {
        if (!game) return { status: 'idle', basis: 0, match: null, sections: {}, legal: [{ action: 'start' }] };
        const [sum, isOver] = [game.picks.reduce((a, b) => a + b, 0), game.picks.length === 3];
        const result = isOver ? (sum >= 8 ? 'won' : 'lost') : undefined;
        return {
          status: isOver ? 'over' : 'turn',
          basis: game,
          match: { id: game.number, seed: game.seed, score: sum + game.seed, result },
          sections: { table: section({ sum }) },
          legal: [{ action: 'start' }, ...(isOver ? [] : [1, 2, 3].map((n) => ({ action: 'pick', args: { n } })))],
        };
      },
      prepare(ctx, { action, args }) {
        if (action === 'start') ctx.saved.game = { ...args, number: (ctx.saved.game?.number ?? 0) + 1, picks: [] };
        else if (ctx.saved.game.breaks) throw new Error('the pack broke');
        else ctx.saved.game.picks.push(args.n);
        return { outcome: 'done' };
      },
    };`,
};

export const BEST = `export default () => ({ action: 'pick', args: { n: 3 } });`;

/** A home with the pack, and a working folder with these files. */
export async function openLab(files = {}, env = {}) {
  const home = openHome({ env });
  await home.install(PICKS);
  const cwd = writeFiles(scratch(), files);
  const text = (path) => (existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), 'utf8') : '');
  return {
    home,
    cwd,
    text,
    run: (args, options = {}) => home.run(['eval', ...args], { cwd, ...options }),
    lines: (out = 'out') =>
      text(`${out}/results.jsonl`)
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
    /** A command in the background, which ends with the test. */
    start(args) {
      const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...CLEAN_ENV, ...home.env } });
      const exited = once(child, 'close');
      const started = { output: '', exited, kill: (signal: any = 'SIGKILL') => (child.kill(signal), exited) };
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (bytes) => (started.output += bytes));
      onTestFinished(async () => {
        await started.kill('SIGTERM');
      });
      return started;
    },
  };
}

export const players = (...specs) => specs.flatMap((spec) => ['--player', spec]);
export const withoutTimes = (lines) => lines.map(({ seconds: _seconds, ...line }) => line);
export const byPlayer = (lines) => Object.fromEntries(lines.map((line) => [line.player, line]));
