import { expect, onTestFinished, test } from 'vitest';
import { faultsOfOddCopies, lookAt } from './maliang-odd.ts';
import { startMaliang } from './maliang.ts';

async function standInMoment() {
  const game = await startMaliang();
  onTestFinished(game.close);
  const [state, { actions }, { elements }] = await Promise.all(
    ['state', 'actions', 'access'].map((op) => game.answer({ op, texts: true })),
  );
  return { state, actions, elements };
}

const textsOf = ({ rows }) => Object.fromEntries(rows.map(({ key, text }) => [key, text]));

test('play goes on with any one field null or missing, and the gap is shown (on the stand-in)', async () => {
  const moment = await standInMoment();
  expect(await faultsOfOddCopies([moment])).toEqual([]);
  Object.assign(moment.state, { player_tile: null, wallet: null, fsm_state: null });
  const { game, odd } = (await lookAt(moment)).view.sections;
  expect(textsOf(game)).toMatchObject({ scene: 'village_forest ?', flowers: '?' });
  expect(Object.keys(textsOf(odd))).toEqual(['state.fsm_state', 'state.player_tile', 'state.wallet']);
});

test('a button is named by the words inside it, and nothing is offered under the loading picture', async () => {
  const moment = await standInMoment();
  const { action_id: id } = moment.actions.find(({ kind }) => kind === 'press');
  const text = (path, label) => moment.elements.push({ id: path, kind: 'text', label });
  text(`${id.replace('press:btn:', 'ui:')}/Box/@Label@1`, '扔掉');
  text(`${id.replace('press:btn:', 'ui:')}0/@Label@2`, '别的');
  expect((await lookAt(moment)).view.legal).toContainEqual({ action: 'press', args: { button: '扔掉' } });
  text('ui:/root/Loading/@Label@3', '100%');
  const { view } = await lookAt(moment);
  expect([view.status, view.legal.map(({ action }) => action)]).toEqual(['idle', ['reset_budget']]);
});
