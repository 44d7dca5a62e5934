import { join } from 'node:path';
import { startDial } from '../games/dial.ts';
import { startNim } from '../games/nim.ts';
import { openHome, ROOT } from './home.ts';

export const testPack = (id) => join(ROOT, 'test', 'packs', id);

/** A home with the WebSocket test pack, and its game. */
export async function nimHome({ game = {}, settings = {}, config = {} } = {}) {
  const nim = await startNim(game);
  const home = openHome({ config: { ...config, games: { nim: { port: nim.port, ...settings } } } });
  return { nim, home, dir: await home.install(testPack('nim')) };
}

/** A home with the polled HTTP test pack, and its game. */
export async function dialHome({ game = {}, settings = {}, config = {} } = {}) {
  const dial = await startDial(game);
  const home = openHome({ config: { ...config, games: { dial: { url: dial.url, ...settings } } } });
  return { dial, home, dir: await home.install(testPack('dial')) };
}

/** A home with the in-process test pack. */
export async function tallyHome(options = {}) {
  const home = openHome(options);
  return { home, dir: await home.install(testPack('tally')) };
}
