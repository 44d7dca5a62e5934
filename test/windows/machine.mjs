import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

/** These tests run on Windows Node, against the installed package in the folder that INSTALLED names. */
export const CLI = join(process.env.INSTALLED, 'dist', 'cli.cjs');

export const user = mkdtempSync(join(tmpdir(), '玩家 one & (two) '));
export const home = join(user, '游戏 home');
export const ENV = {
  ...process.env,
  GAMEHOST_HOME: home,
  USERPROFILE: user,
  APPDATA: join(user, 'Roaming'),
  LOCALAPPDATA: join(user, 'Local'),
};

export function run(args, env = {}) {
  return new Promise((resolve) => {
    const options = { env: { ...ENV, ...env }, cwd: user };
    const child = execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, output: stdout + stderr }),
    );
    child.stdin.end();
  });
}

export async function succeed(args, env) {
  const { code, stdout, output } = await run(args, env);
  assert.equal(code, 0, output);
  return stdout;
}

export const json = async (args, env) => JSON.parse((await run([...args, '--json'], env)).stdout);
export const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

export function configure(games) {
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, 'config.json'), JSON.stringify({ games }));
}

export async function addPack(id) {
  const folder = join(user, id);
  await cp(join(import.meta.dirname, '..', 'packs', id), folder, { recursive: true });
  await succeed(['pack', folder]);
  await succeed(['add', folder, '--yes']);
}

export async function until(holds) {
  for (const deadline = Date.now() + 60_000; !(await holds()); await sleep(50))
    assert.ok(Date.now() < deadline, `Never true: ${holds}`);
}

export function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

after(() => succeed(['stop']));
