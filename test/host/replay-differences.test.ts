import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Replay } from '../../host/links/replay.ts';
import { Redactor } from '../../host/storage/redactor.ts';
import { scratch, writeFiles } from '../support/home.ts';

test.each([
  [{ link: 'old' }, 'on the link "game", but line 2 of the recording has {"op":"hello"} on the link "old".'],
  [{ action: true }, 'outside an action, but line 2 of the recording has {"op":"hello"} as an action.'],
])('a replay says how an equal frame differs from the recorded one with %j', async (recorded, told) => {
  const lines = [{ format: 1 }, { link: 'game', dir: 'out', frame: { op: 'hello' }, ...recorded }];
  const dir = writeFiles(scratch(), { tape: lines.map((line) => JSON.stringify(line)).join('\n') });
  const link = new Replay(join(dir, 'tape'), new Redactor()).link('game', { type: 'tcp', pair: 'order' }, {} as never);
  await expect(link.exchange({ frame: { op: 'hello' }, paired: true }).receipt).rejects.toThrow(told);
});
