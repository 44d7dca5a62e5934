import { expect, onTestFinished } from 'vitest';
import { openHome } from '../../support/home.ts';
import { startStronghold } from './stand-in/server.ts';

export async function standIn(options = {}) {
  const server = await startStronghold({ takeoverMs: 600_000, ...options });
  onTestFinished(() => server.close());
  return server;
}

/** An MCP client at one seat, with `--json` replies. */
export async function agentAt(home, game = 'stronghold', options = {}) {
  const mcp = await home.mcp(['--json'], options);
  const agent = {
    mcp,
    observe: (more = {}) => mcp.json('observe', { game, ...more }),
    attempt: (action, args = {}) => mcp.json('act', { game, action, args }),
    steps: (...steps) => mcp.json('act', { game, steps }),
    call: (tool, args = {}) => mcp.json(tool, { game, ...args }),
    async act(action, args = {}) {
      const reply = await agent.attempt(action, args);
      expect(reply.outcome, `${action}: ${reply.code} ${reply.message}`).toBe('done');
      return reply;
    },
    async until(until) {
      const reply = await mcp.json('wait', { game, until });
      expect(reply.ok, `${until}: ${reply.message}`).toBe(true);
      return reply;
    },
  };
  await agent.observe();
  return agent;
}

/** A stand-in, and a home whose pack points at it. `settings` may be a function of the stand-in. */
export async function strongholdHome({ game = {}, settings = {}, env = {}, clock } = {}) {
  const server = await standIn(game);
  const given = typeof settings === 'function' ? settings(server) : settings;
  return { server, home: openHome({ env, clock, config: { games: { stronghold: { url: server.url, ...given } } } }) };
}

export const trusting = (server) => ({ trusted_servers: [server.origin] });

/** From no room to the first preparation of a solo match. */
export async function startSolo(agent, room = {}) {
  await agent.act('room_create', { mode: 'solo', difficulty: 'FUNNY', ...room });
  await agent.act('room_start');
  await agent.act('info_ready');
  return agent.act('band', { bandId: 'band_gardener' });
}

export const legalArgs = (reply, action) =>
  reply.legal.filter((entry) => entry.action === action).map(({ args }) => args);
