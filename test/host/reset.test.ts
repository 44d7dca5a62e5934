import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { releasedHome } from '../support/released.ts';

/** Does to a saved game what version 0.1 did while `word` was some pack's secret. */
function overwrite(home, edits) {
  const ledger = new DatabaseSync(join(home.dir, 'ledger.db'));
  const edit = ledger.prepare(
    "UPDATE saved SET json = replace(json, ?1, '[secret]') WHERE seat = ?2 AND instr(json, ?1)",
  );
  for (const [seat, word] of Object.entries(edits)) expect(edit.run(word, seat).changes).toBe(1);
  ledger.close();
}

test('the doctor names the seats that 0.1 damaged and no others, and play goes on after a reset', async () => {
  const home = releasedHome();
  const named = async () =>
    (await home.json(['doctor', 'sheet'])).checks.flatMap(({ name, game, status }) =>
      name === 'saved' ? `${game} ${status}` : [],
    );
  overwrite(home, { sheet: '37', 'sheet:2': 'tota' });
  expect(await named()).toEqual(['sheet problem', 'sheet:2 problem']);

  const agent = await home.mcp(['--json']);
  const reset = (game) => agent.json('control', { game, op: 'reset' });
  expect(await agent.text('observe', { game: 'sheet' })).toMatch(/BAD_SAVE.*op reset/);
  expect(await agent.text('observe', { game: 'sheet:2' })).toMatch(/wrote \[secret\] over.*op reset/);
  for (const game of ['sheet', 'sheet:2']) expect(await reset(game)).toMatchObject({ ok: true });
  expect(await agent.json('observe', { game: 'sheet' })).toMatchObject({ view: { sheet: { total: 0 } } });
  const added = await agent.json('act', { game: 'sheet', action: 'add', args: { n: 2 } });
  expect(added).toMatchObject({ outcome: 'done', view: { sheet: { total: 2 } } });
  expect(await named()).toEqual([]);

  expect(await reset('sheet')).toMatchObject({ code: 'NOT_ALLOWED' });
  await agent.close();
  expect(await home.json(['control', 'sheet', 'reset', '--as', 'bob'])).toMatchObject({ code: 'NOT_ALLOWED' });
  expect(await home.json(['control', 'sheet', 'reset'])).toMatchObject({ ok: true });
});
