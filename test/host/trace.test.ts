import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checker } from '../../core/schema/checker.ts';
import traceSchema from '../../schemas/trace.schema.json' with { type: 'json' };
import { scratch, writeFiles } from '../support/home.ts';
import { add, sheetHome } from './flow-pack.ts';

const SECRET = 'open-sesame';

test('a trace keeps commands, replies and screenshots of the shell and of MCP, without secrets', async () => {
  const home = await sheetHome({ two: { steps: [add(2)] } }, { env: { GAMEHOST_SHEET_PASSWORD: SECRET } });
  const cwd = scratch();
  const dir = join(cwd, 'trace');
  await home.run(['observe', 'sheet', '--screenshot', '--trace', 'trace'], { cwd });
  await home.run(['flow', 'sheet', 'run', 'two', '--trace', 'trace'], { cwd });
  await home.run(['observe', 'sheet'], { cwd });
  const agent = await home.mcp(['sheet', '--trace', dir]);
  await agent.text('observe', { screenshot: true });
  await agent.text('sheet_write', { word: SECRET });
  await agent.text('act', add(13));

  const text = readFileSync(join(dir, 'trace.jsonl'), 'utf8');
  const lines = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines.flatMap((line) => checker(traceSchema)(line))).toEqual([]);
  expect(lines).toMatchObject([
    {
      op: 'observe',
      screenshot: 'shot-0001.png',
      pack: { id: 'sheet', version: '1.0.0' },
      text: expect.stringContaining('total: 0'),
    },
    { op: 'flow', reply: { flows: [{ played: [{ action: 'add', args: { n: 2 } }] }] } },
    { op: 'observe', screenshot: 'shot-0002.png', client: 'test-agent' },
    { op: 'act', args: { action: 'write', args: { word: '[secret]' } }, reply: { outcome: 'done' } },
    { op: 'act', reply: { code: 'UNLUCKY' } },
  ]);
  expect(text).not.toContain(SECRET);
  expect(readFileSync(join(dir, 'shot-0002.png'), 'utf8')).toBe('a picture');
});

test('a trace that cannot be written is reported, and costs no reply', async () => {
  const home = await sheetHome();
  const cwd = writeFiles(scratch(), { taken: 'a file' });
  const act = (dir) => home.run(['act', 'sheet', 'add', 'n=1', '--blind', '--trace', dir], { cwd });
  expect(await act('taken')).toMatchObject({ code: 1, stderr: expect.stringContaining('--trace needs a folder') });
  mkdirSync(join(cwd, 'odd', 'trace.jsonl'), { recursive: true });
  expect(await act('odd')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/total: 1\n.*missing from the trace/s),
  });
});
