import { sectionOf, type Legal, type View, type WebSight } from 'gamehost/pack';
import { hookActions } from './hook.ts';

const USUAL_KEYS = ['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight', 'Space', 'Enter', 'Escape'];
const PLACE = 'target, or x y';
const RESTART: Legal = { action: 'restart', basis: null };

/** Keys and targets are listed for programs that choose among them. Any others are legal too. */
function inputs({ targets, keys: named, held }: WebSight, keys = [...USUAL_KEYS, ...named]): Legal[] {
  const typing = targets.flatMap(({ key: target, takes = [] }) =>
    takes === 'text' ? [{ target }] : takes.map((text) => ({ target, text })),
  );
  return [
    ...[...new Set(keys)].map((key) => ({ action: 'press', args: { key } })),
    ...targets.map(({ key }) => ({ action: 'click', args: { target: key } })),
    ...typing.map((args) => ({ action: 'type', args })),
    ...['press', 'click', 'type', 'advance', 'hold', 'move', 'drag', 'scroll'].map((action) => ({ action })),
    ...(held.length > 0 ? [{ action: 'release' }] : []),
  ];
}

export function view(sight: WebSight, keys: string[] | undefined): View {
  const { id, seed, frame, isDead, sections, state, result, score } = sight;
  const hook = hookActions(sight);
  const page = { rows: [...(sections.page?.rows ?? []), { key: 'frame', data: frame }] };
  return {
    status: isDead || result ? 'over' : 'turn',
    basis: [id, frame],
    match: { id, seed, start: { action: 'restart', args: { seed } }, result, score },
    sections: { ...(state !== undefined && { state: sectionOf(state) }), ...sections, page },
    legal: isDead || result ? [RESTART] : [...hook.legal, ...inputs(sight, keys), RESTART],
    legalText: {
      press: `key=${keys ? `${keys.join('|')}|` : ''}… frames?`,
      click: `${PLACE}; button? count? frames?`,
      type: 'text=… target?',
      move: PLACE,
      scroll: 'down? right?',
    },
    actions: hook.declared,
    paused: 'time stands still between actions. Use advance.',
  };
}
