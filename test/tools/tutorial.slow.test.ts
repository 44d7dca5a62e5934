import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHome, ROOT, scratch, writeFiles } from '../support/home.ts';
import { freePort } from '../support/shared.ts';
import { startDev } from './authoring.ts';

/** A file to write, a block of commands or of their output, files to delete, or the end of `dev`. */
const INSTRUCTION =
  /^(?:`(?<file>\S+)`:\n\n)?```(?<language>\w+)\n(?<code>[^]*?)^```$|^Delete (?<unwanted>.*)|Ctrl-C/gm;

test('the tutorial, followed to the letter, ends with an agent winning a round', async () => {
  const cwd = scratch();
  const env = { GAMEHOST_CLIENT: 'reader', GAMEHOST_WORDS_PORT: String(await freePort()), HOME: cwd, USERPROFILE: cwd };
  const home = openHome({ env });
  let [dev, printed, lines] = [undefined, '', 0];
  for (const { groups } of readFileSync(join(ROOT, 'docs', 'tutorial.md'), 'utf8').matchAll(INSTRUCTION)) {
    const { file, language, code, unwanted } = groups;
    if (file) {
      writeFiles(cwd, { [file]: code });
      lines += code.split('\n').length - 1;
    } else if (unwanted) for (const [, path] of unwanted.matchAll(/`(.+?)`/g)) rmSync(join(cwd, path));
    else if (language === 'text') expect(printed).toContain(code);
    else if (language === undefined) await dev.interrupt();
    else {
      for (const [program, ...args] of code
        .trim()
        .split('\n')
        .map((line) => line.split(' '))) {
        expect(program).toBe('gamehost');
        if (args[0] === 'dev') dev = await startDev(home, join(cwd, args[1]));
        else {
          const run = await home.run(args, { cwd });
          expect(run.code, run.output).toBe(0);
          printed = run.stdout;
        }
      }
    }
  }
  expect(lines).toBeLessThan(100);
  const tsc = join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc');
  expect(spawnSync(process.execPath, [tsc], { cwd: join(cwd, 'words'), encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: '',
  });

  const agent = await home.mcp(['words']);
  expect(await agent.text('observe')).toContain('word: _______');
  expect(await agent.text('guide', { page: 'rules' })).toContain('six lives');
  const replies = [];
  for (const letter of 'lanter') replies.push(await agent.text('words_guess', { letter }));
  expect(replies.at(-1)).toMatch(/: over\n[^]*result: won/);
  expect(dev.output).toContain('← game {"status":200,"body":{"version"');
  expect(dev.output).not.toContain('The host has stopped');
  expect((await home.run(['remove', 'words'])).stdout).toContain('The game that it launched runs on');
});
