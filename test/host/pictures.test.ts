import { expect, test } from 'vitest';
import { openHome } from '../support/home.ts';

test('a model gets a battle as a PNG, which changes with the battle', async () => {
  const agent = await openHome().mcp(['showdown']);
  const png = async () => {
    const { content } = await agent.result('observe', { screenshot: true });
    expect(content[1]).toMatchObject({ type: 'image', mimeType: 'image/png' });
    return Buffer.from(content[1].data, 'base64');
  };
  expect(await agent.text('observe', { screenshot: true })).toContain('no picture of this view');
  await agent.text('act', { action: 'start', args: { seed: 4 } });
  const first = await png();
  expect([first.toString('latin1', 1, 4), first.readUInt32BE(16), first.readUInt32BE(20)]).toEqual(['PNG', 600, 500]);
  expect(await png()).toEqual(first);
  await agent.text('act', { action: 'move', args: { move: 'tailslap' } });
  expect(await png()).not.toEqual(first);
});
