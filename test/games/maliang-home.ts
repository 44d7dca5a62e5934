import { expect, onTestFinished } from 'vitest';
import { testClock } from '../support/clock.ts';
import { openHome } from '../support/home.ts';
import { startMaliang } from './maliang.ts';

export const press = (button) => ({ action: 'press', args: { button } });
export const talk = (who) => ({ action: 'talk', args: { who } });
export const say = (text) => ({ action: 'say', args: { text } });

/** A stand-in and a home that points at it. The test fails if the stand-in was sent anything unfair. */
export async function maliangHome(options = {}, env = {}) {
  const clock = await testClock();
  const game = await startMaliang(options);
  const home = openHome({ clock, env: { MALIANG_HARNESS_PORT: String(game.port), ...env } });
  onTestFinished(async () => {
    await game.close();
    expect(game.violations).toEqual([]);
  });
  return { game, world: game.world, home, clock };
}

/** An MCP client that gets JSON and has seen the game. */
export async function playerOf(home, args = []) {
  const agent = await home.mcp(['maliang', '--json', ...args]);
  await agent.json('observe');
  return {
    ...agent,
    act: (call) => agent.json('act', call),
    run: (name, flowArgs) => agent.json('flow', { op: 'run', name, args: flowArgs }),
  };
}
