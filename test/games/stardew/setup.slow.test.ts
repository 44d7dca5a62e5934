import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHome, scratch, writeFiles } from '../../support/home.ts';
import { freePort } from '../../support/shared.ts';
import { stardewHome } from '../stardew.ts';

const MOD_DIR = `${process.platform === 'darwin' ? 'Contents/MacOS/' : ''}Mods/StardewAgentBridge`;
const tokenFile = ({ dataDir }) => join(dataDir, 'credentials.json');
const credentials = (game) => JSON.parse(readFileSync(tokenFile(game), 'utf8'));

test('the first look makes a private token, which the doctor neither makes nor shows', async () => {
  const { game, home } = await stardewHome();
  expect((await home.run(['doctor', 'stardew'])).output).toContain('has no token yet');
  expect(existsSync(game.dataDir)).toBe(false);

  expect((await home.json(['observe', 'stardew'])).view.now.place).toBe('FarmHouse');
  const { modToken } = credentials(game);
  expect(modToken).toMatch(/^[0-9a-f]{64}$/);
  const modes = [game.dataDir, tokenFile(game)].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual(process.platform === 'win32' ? modes : [0o700, 0o600]);

  await home.run(['act', 'stardew', 'pause', '--as', 'player']);
  const { code, output } = await home.run(['doctor', 'stardew']);
  expect([code, output]).toEqual([0, expect.stringContaining('Version 0.1.0 on SMAPI 4.5.2')]);
  expect(output).not.toContain(modToken);
  expect(game.mod.rises).toEqual(['reset', 'acquire']);
});

test('an existing file keeps its token and its other keys, and a broken one is left as it is', async () => {
  const { game, home } = await stardewHome();
  const observe = async (content) => {
    await home.stop();
    writeFiles(game.dataDir, { 'credentials.json': content });
    return home.json(['observe', 'stardew']);
  };
  expect((await observe('{"modToken": ')).code).toBe('BAD_TOKEN_FILE');
  expect(readFileSync(tokenFile(game), 'utf8')).toBe('{"modToken": ');

  expect((await observe({ clients: { codex: 'kept' } })).ok).toBe(true);
  expect(credentials(game)).toMatchObject({ clients: { codex: 'kept' }, modToken: expect.any(String) });

  const theirs = '\ufeff{"modToken": "made-by-the-other-bridge"}';
  expect((await observe(theirs)).ok).toBe(true);
  expect(readFileSync(tokenFile(game), 'utf8')).toBe(theirs);
});

test('a mod that reads another folder is named as that, and its own DataDirectory is followed', async () => {
  const gameDir = scratch();
  const { game, home } = await stardewHome({ settings: { game_dir: gameDir } });
  const elsewhere = { env: { SAB_HOME: scratch() } };
  expect((await home.json(['observe', 'stardew'], elsewhere)).message).toContain('does not see the token');
  writeFiles(game.dataDir, { 'credentials.json': { modToken: 'the-token-of-the-mod' } });
  expect((await home.json(['observe', 'stardew'], elsewhere)).message).toContain('has another token');
  expect((await home.json(['observe', 'stardew'], { env: { SAB_HOME: 'sab' } })).message).toContain('absolute path');

  writeFiles(gameDir, { [`${MOD_DIR}/config.json`]: { Port: 1234, DataDirectory: game.dataDir } });
  const { output } = await home.run(['doctor', 'stardew'], elsewhere);
  expect(output).toContain('The mod listens on 1234');
  expect(output).toContain('The mod reads its token from');

  // Should the mod's setting be missed, the default folder is still not the user's.
  await home.stop();
  const user = scratch();
  const unset = { env: { SAB_HOME: '', HOME: user, XDG_DATA_HOME: user, LOCALAPPDATA: user } };
  expect((await home.json(['observe', 'stardew'], unset)).ok).toBe(true);
});

test('the doctor works while the game is off', async () => {
  const [dataDir, gameDir] = [join(scratch(), 'sab'), scratch()];
  const home = openHome({
    env: { SAB_HOME: dataDir, STARDEW_GAME_PATH: gameDir, GAMEHOST_STARDEW_PORT: `${await freePort()}` },
  });
  const { code, output } = await home.run(['doctor', 'stardew']);
  expect(code).toBe(1);
  for (const finding of ['does not answer', 'Install SMAPI', 'install-mod stardew', 'has none yet'])
    expect(output).toContain(finding);
  expect(existsSync(dataDir)).toBe(false);
});

test('another version of the game and a multiplayer save get no write', async () => {
  const { game, home } = await stardewHome({ game: { gameVersion: '1.7.0' } });
  const pause = () => home.json(['act', 'stardew', 'pause', '--as', 'player']);
  expect((await pause()).code).toBe('GAME_VERSION');
  Object.assign(game.mod.options, { gameVersion: '1.6.15.24356', singlePlayer: false });
  expect((await pause()).code).toBe('MULTIPLAYER');
  expect(game.mod.rises).toEqual(['reset']);
});

test('a recorded session replays in another home without the game, and holds no token', async () => {
  const { game, home: first } = await stardewHome();
  const second = openHome({ env: { SAB_HOME: game.dataDir, GAMEHOST_STARDEW_PORT: `${game.port}` } });
  const file = join(scratch(), 'session.jsonl');
  const play = async (home, ...flags) => {
    const agent = await home.mcp(['stardew', '--json', ...flags]);
    await agent.json('observe');
    await agent.json('stardew_select', { slot: 1 });
    const { outcome, view } = await agent.json('stardew_move', { x: 5, y: 9 });
    await agent.close();
    await home.stop();
    return [outcome, view.you.at];
  };
  expect(await play(first, '--record', file)).toEqual(['done', { x: 5, y: 9 }]);
  expect(readFileSync(file, 'utf8')).not.toContain(credentials(game).modToken);
  expect(await play(second, '--replay', file)).toEqual(['done', { x: 5, y: 9 }]);
  expect(game.connections).toBe(1);
});
