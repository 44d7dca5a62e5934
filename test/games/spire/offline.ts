import { checkView } from '../../../core/observation/check-view.ts';
import { EventLog } from '../../../core/observation/events.ts';
import { resolveSettings } from '../../../core/packaging/settings.ts';
import { permits } from '../../../core/play/permissions.ts';
import { ShownViews } from '../../../core/play/shown-views.ts';
import pack from '../../../games/spire/index.ts';
import manifest from '../../../games/spire/plugin.json' with { type: 'json' };

/** The pack's hooks and the host's renderer in this process, on states that are handed in. */
export function offlineSeat(settings = {}) {
  let next;
  const link = { request: async () => ({ status: 200, headers: {}, body: structuredClone(next) }) };
  const ctx = {
    settings: resolveSettings(manifest, 'spire', settings),
    live: {},
    saved: {},
    link: () => link,
    report() {},
  };
  const store = { record: () => ({}), update() {} };
  const clock = { now: Date.now, date: Date.now };
  const shownViews = new ShownViews({ name: 'spire', game: { manifest }, store, clock, events: new EventLog() });
  const view = (state) => checkView(pack.view(state, ctx));
  const show = (id, shown, report, since) => {
    const caller = { id, name: id, permits: permits(), signal: new AbortController().signal };
    return shownViews.show(caller, { view: shown, eventsEnd: 0, world: 0 }, { report, since, notices: [] }).text;
  };
  const translate = (step, state, first = state) => pack.translateStep(step, state, ctx, first);
  return {
    ctx,
    view,
    translate,
    delta: (shown, report) => show('player', shown, report, 'last'),
    full: (shown) => show('newcomer', shown, { ok: true }, undefined),
    prepare: (call, state) => pack.prepare(ctx, call, state, 'key'),

    async read(game) {
      next = game;
      const state = await pack.read(ctx);
      return { state, view: view(state) };
    },

    /** The mod's own form of an action is also a spire-ctl step. Undefined if it is not offered. */
    tryTranslate(action, state) {
      try {
        return translate(action, state);
      } catch (error) {
        if (error.code !== 'NOT_LEGAL') throw error;
        return undefined;
      }
    },

    /** As the host does: the receipt first, then the state if it is not busy. */
    conclude(step) {
      const { after, ...receiptOnly } = step;
      const verdict = pack.judge(receiptOnly) ?? (view(after).status === 'busy' ? undefined : pack.judge(step));
      pack.concluded(ctx, step, verdict ?? { outcome: 'unknown' });
      return verdict;
    },
  };
}
