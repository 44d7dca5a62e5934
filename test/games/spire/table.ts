import { onTestFinished } from 'vitest';
import { testClock } from '../../support/clock.ts';
import { openHome } from '../../support/home.ts';
import { startSpire } from '../spire.ts';

/** A home whose bundled pack points at a fresh stand-in, and an MCP client that gets JSON. */
export async function spireTable({ game = {}, settings = {}, skipsCalls = true } = {}) {
  const clock = await testClock();
  const spire = await startSpire(game);
  onTestFinished(spire.close);
  const config = { games: { spire: { ...spire.settings, ...settings } } };
  const home = openHome({ config, clock: skipsCalls ? clock : undefined });
  const agent = await home.mcp(['--json']);
  const call = (tool, args = {}) => agent.json(tool, { game: 'spire', ...args });
  return {
    spire,
    world: spire.world,
    home,
    clock,
    agent,
    call,
    act: (action, args) => call('act', { action, args }),
    steps: (...steps) => call('act', { steps }),
    flow: (name, args) => call('flow', { op: 'run', name, args }),

    /** Sets a scene, and shows it to the agent. */
    stage(...scene) {
      spire.stage(...scene);
      return call('observe');
    },
  };
}

export const step = (action, args, expect) => ({ action, args, expect });
export const play = (card, target) => step('play_card', { card, target });
export const offers = ({ legal }, action) => legal.filter((entry) => entry.action === action).map(({ args }) => args);

/** A fight whose draw pile starts with these cards. */
export const dealing = (cards, more = {}) => ({
  fight: { draw: [...cards, ...Array(8).fill('DEFEND_IRONCLAD')], ...more },
});
