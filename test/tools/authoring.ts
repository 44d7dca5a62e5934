import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { CLEAN_ENV, CLI, gamehost, scratch } from '../support/home.ts';

/** A new pack with the id `stones`, outside the checkout, in a path with spaces and Chinese letters. */
export async function newPack(template = 'in-process', dir = join(scratch(), '我的 游戏', 'stones')) {
  const made = await gamehost(['new', dir, '--template', template, '--id', 'stones']);
  expect(made.code, made.output).toBe(0);
  return dir;
}

/** Replaces text that must be there. */
export function edit(dir, file, from, to) {
  const text = readFileSync(join(dir, file), 'utf8');
  expect(text).toContain(from);
  writeFileSync(
    join(dir, file),
    text.replace(from, () => to),
  );
}

export function editManifest(dir, change) {
  const manifest = JSON.parse(readFileSync(join(dir, 'plugin.json'), 'utf8'));
  change(manifest);
  writeFileSync(join(dir, 'plugin.json'), JSON.stringify(manifest, null, 2));
}

export function git(cwd, ...args) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  return execFileSync('git', [...identity, ...args], { cwd, env: CLEAN_ENV, encoding: 'utf8', stdio: 'pipe' });
}

export function commitAll(dir, ...options) {
  git(dir, 'init', '--quiet');
  git(dir, ...options, 'add', '--all');
  git(dir, 'commit', '--quiet', '--message', 'A version');
}

export async function startDev(home, dir, first = 'is ready') {
  const child = spawn(process.execPath, [CLI, 'dev', dir], { env: { ...CLEAN_ENV, ...home.env } });
  const ended = once(child, 'close');
  let read = 0;
  const dev = {
    child,
    ended,
    output: '',
    interrupt: () => child.kill('SIGINT') && ended,
    /** Waits for text that comes after what was last waited for. */
    async prints(text) {
      await expect.poll(() => dev.output.slice(read), { interval: 20 }).toContain(text);
      read = dev.output.indexOf(text, read) + text.length;
    },
  };
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text) => (dev.output += text));
  onTestFinished(async () => child.kill('SIGKILL') && (await ended));
  await dev.prints(first);
  return dev;
}

export const statuses = ({ results }) => Object.fromEntries(results.map(({ name, status }) => [name, status]));
export const resultOf = ({ results }, name) => results.find((result) => result.name === name);
