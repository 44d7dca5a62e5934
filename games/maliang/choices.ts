import { distinctKeys, UNKNOWN } from 'gamehost/pack';
import type { Call } from './plugin.js';
import type { WireAction } from './shapes.ts';
import { placeOf, type World } from './wire.ts';

/** The game's actions under names that last: its own ids hold node numbers and UUIDs that change from run to run. */

const KINDS = {
  talk: { action: 'talk', argument: 'who' },
  press: { action: 'press', argument: 'button' },
  confirm: { action: 'confirm', argument: 'choice' },
  phone: { action: 'phone', argument: 'op' },
  walk: { action: 'walk', argument: 'to' },
  enter_portal: { action: 'enter', argument: 'scene' },
  pickup: { action: 'pickup', argument: 'tile' },
} as const;

type Kind = keyof typeof KINDS;
type Listing = Pick<World, 'state' | 'actions'>;

export interface Choice {
  action: (typeof KINDS)[Kind]['action'];
  name: string;
  call: Call;
  wire: WireAction;
}

export function isKnownKind(kind: string): kind is Kind {
  return Object.hasOwn(KINDS, kind);
}

/** What follows the kind in an action's id; for a thing in the world, its element's id. */
export function targetOf({ action_id: id }: Pick<WireAction, 'action_id'>): string {
  return id.slice(id.indexOf(':') + 1);
}

function personName({ state }: Listing, wire: WireAction): string {
  const target = targetOf(wire);
  const npc = state.npcs?.find(({ id }) => target === `npc:${id}` || target === `fairy:${id}`);
  return (
    (npc?.name !== UNKNOWN && npc?.name) || (target === 'player' ? target : wire.label.replace(/^去?找(.+)说话$/, '$1'))
  );
}

/** A control with neither text nor tooltip is labelled by its generated node name, such as `@Button@128`. */
function controlName(listing: Listing, wire: WireAction): string {
  const type = /^@(\w+)@\d+$/.exec(wire.label)?.[1];
  if (type === undefined && wire.label.trim()) return wire.label;
  const shape = type?.endsWith('Button') ? 'button' : 'area';
  if (shape === 'button' && wire.action_id.includes('/root/Menu/')) return 'start';
  if (wire.execution !== 'gui') return captionOf(wire) ?? shape;
  const { onboarding_page: page, onboarding_intro_confirm: asksIfRight, phone_app: app } = listing.state;
  if (placeOf(listing) !== 'onboarding') {
    // Such a badge comes and goes among the items, and would renumber them.
    const isBadge = (app === 'items' || app === 'stickers') && /\/@Control@\d+\/@Button@\d+$/.test(wire.action_id);
    return captionOf(wire) ?? (isBadge ? 'speaker' : `phone_${shape}`);
  }
  const isFirst = wire === listing.actions.find(({ execution }) => execution === 'gui');
  if (shape === 'button' && isFirst && (page === 'story' || page === 'generate')) return 'next';
  return shape === 'button' && isFirst && asksIfRight ? 'yes' : (captionOf(wire) ?? `page_${shape}`);
}

/** The words inside an area belong to whatever it holds, so only a button is named after its own. */
export function captionOf({ label, captions }: WireAction): string | undefined {
  return /^@\w*Button@\d+$/.test(label) ? captions?.join(' ') : undefined;
}

function nameOf(listing: Listing, wire: WireAction): string {
  const target = targetOf(wire);
  switch (wire.kind) {
    case 'talk':
      return personName(listing, wire);
    case 'press':
      return controlName(listing, wire);
    case 'walk':
      return wire.label.replace(/^走到/, '') || target;
    case 'enter_portal':
      return target.replace(/^portal:|@[^@]*$/g, '');
    default:
      return target.replace(/^(confirm_|prop:)/, '');
  }
}

/** Disabled ones too, so that a name does not move when its neighbour is greyed out. */
export function choicesOf(listing: Listing): Choice[] {
  return Object.entries(KINDS).flatMap(([kind, { action, argument }]) => {
    const listed = listing.actions.filter((wire) => wire.kind === kind);
    // `#` numbers the copies, so a label's own must not pass for it.
    const names = distinctKeys(listed, (wire) =>
      nameOf(listing, wire).trim().replace(/\s+/g, ' ').replaceAll('#', '＃'),
    );
    return listed.map((wire, index) => {
      const name = names[index] ?? '';
      return { action, name, call: { action, args: { [argument]: name } as object } as Call, wire };
    });
  });
}

export function choiceFor(listing: Listing, { action, args }: Call): Choice | undefined {
  const [wanted] = Object.values(args ?? {});
  return choicesOf(listing).find((choice) => choice.action === action && choice.name === wanted);
}
