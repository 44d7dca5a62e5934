const STEPS = { n: [0, -1], ne: [1, -1], e: [1, 0], se: [1, 1], s: [0, 1], sw: [-1, 1], w: [-1, 0], nw: [-1, -1] };

/**
 * A plain player for NetHack, one step at a time, that knows only what the JSON replies say. It fights what is next to
 * it, takes stairs down, and otherwise walks to where it has been least.
 */
export function explorer() {
  const visits = new Map();
  return ({ view: { you, near, things, asking } }) => {
    if (asking) return { action: 'cancel' };
    const { x, y, open } = you.at;
    const keyOf = ([east, south]) => `${you.depth} ${x + east} ${y + south}`;
    const foes = Object.entries(near).filter(([name, { tame }]) => tame === false && !name.startsWith('peaceful'));
    const attack = open.find((to) => foes.some(([, foe]) => foe.x === x + STEPS[to][0] && foe.y === y + STEPS[to][1]));
    if (attack) return { action: 'move', args: { to: attack } };
    if (things[`${x}/${y}`]?.includes('stairs down')) return { action: 'stairs', args: { to: 'down' } };
    const [to] = open.toSorted((a, b) => (visits.get(keyOf(STEPS[a])) ?? 0) - (visits.get(keyOf(STEPS[b])) ?? 0));
    if (!to) return { action: 'search' };
    visits.set(keyOf(STEPS[to]), (visits.get(keyOf(STEPS[to])) ?? 0) + 1);
    return { action: 'move', args: { to } };
  };
}
