import { expect, test } from 'vitest';
import pack from '../../games/maliang/index.ts';
import { FrameChanges } from '../../host/links/frame-changes.ts';
import { sharedFile } from '../support/shared.ts';
import { faultsOfOddCopies, lookAt } from './maliang-odd.ts';
import { exchangesOf, momentsOf, RECORDINGS } from './maliang-recordings.ts';

const momentsIn = (folder, name) => momentsOf(exchangesOf(sharedFile('games', 'maliang', folder), name));
const looksIn = (name) => momentsIn('extra', name).filter(({ request }) => request.op === 'access');
const isReady = ({ view }) => view.sections.game.rows.find(({ key }) => key === 'ready').data;

test('the real world is not ready while the loading picture covers it', async () => {
  const [covered, clear] = await Promise.all(looksIn('loading-overlay').map(lookAt));
  expect([covered.view.status, isReady(covered)]).toEqual(['idle', false]);
  expect(covered.view.legal.map(({ action }) => action)).toEqual(['reset_budget']);
  expect([clear.view.status, isReady(clear)]).toEqual(['turn', true]);
});

test("the real bag's buttons go by their words, and its items keep their numbers while one is selected", async () => {
  const { world } = await lookAt(looksIn('bag-item-selected')[0]);
  const pressed = async (button) =>
    (await pack.prepare({ live: {} }, { action: 'press', args: { button } }, world)).send.action;
  expect(await pressed('扔掉')).toMatch(/@Button@1444$/);
  expect(await pressed('摆到地块')).toMatch(/@Button@1441$/);
  expect(await pressed('speaker')).toMatch(/@Button@1436$/);
  expect(await pressed('phone_button#3')).toMatch(/@GridContainer@1383\/.*@Button@1364$/);
});

test('no real moment counts as odd, and play goes on with any one field of it null or missing', async () => {
  const moments = [...looksIn('bag-item-selected'), ...RECORDINGS.flatMap((name) => momentsIn('captures', name))];
  for (const moment of moments) expect((await lookAt(moment)).world.odd).toEqual([]);
  expect(await faultsOfOddCopies(moments)).toEqual([]);
});

test("a recording keeps a tenth at most of the real game's next look, though everyone has moved", () => {
  const changes = new FrameChanges();
  const reads = exchangesOf(sharedFile('games', 'maliang', 'extra'), 'loading-overlay').filter(
    ({ request }) => request.op !== 'do',
  );
  const sizes = reads.map(({ request: frame, reply }, request) => {
    changes.shortened({ dir: 'out', request, frame });
    return changes.shortened({ dir: 'in', request, frame: reply }).length;
  });
  const total = (part) => part.reduce((sum, size) => sum + size, 0);
  expect(total(sizes.slice(3)), sizes.join()).toBeLessThan(total(sizes.slice(0, 3)) / 10);
});
