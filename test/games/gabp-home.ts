import { expect, onTestFinished } from 'vitest';
import { openHome } from '../support/home.ts';
import { GabpMod, TOKEN } from './gabp.ts';

/** The stand-in, and an agent in a home that points at it. */
export async function gabpHome(settings = {}, mod = new GabpMod(), args = []) {
  await mod.start();
  onTestFinished(() => {
    mod.stop();
    expect(mod.breaches).toEqual([]);
  });
  const home = openHome();
  const configure = (more) =>
    home.configure({ games: { gabp: { port: mod.port, token: TOKEN, allow: ['mod:*'], ...settings, ...more } } });
  configure();
  const agent = await home.mcp(['gabp', ...args]);
  return { mod, home, agent, configure, act: (action, values) => agent.text('act', { action, args: values }) };
}
