import { quote, section, sectionOf, type Legal, type Section, type View } from 'gamehost/pack';
import { isHeldBack } from './read.ts';
import { groupOf } from './tools.ts';
import type { Attention, Mod, State, Tool } from './types.ts';

/** Beyond this many tools, their arguments are left to the guide, so that all their names fit in a reply. */
const TOOLS_IN_FULL = 40;

export function view({ mod, tools, attention, observed }: State): View {
  const usable = tools.filter((tool) => !isHeldBack(tool, attention));
  const legal: Legal[] = usable.map(({ key }) => ({ action: key }));
  if (attention && mod.methods.includes('attention/ack'))
    legal.unshift({ action: 'acknowledge', args: { id: attention.id } });
  if (mod.methods.includes('resources/list')) legal.push({ action: 'resources' });
  if (mod.methods.includes('resources/read')) legal.push({ action: 'resource' });
  return {
    status: attention?.blocking ? 'turn' : 'idle',
    // Nothing says which of a mod's figures are clocks, so only the mod's own warning makes a decision stale.
    basis: attention?.blocking || attention?.stateInvalidated ? attention.id : null,
    // The protocol knows no matches, so all play with one mod is one.
    match: { id: mod.title },
    sections: {
      mod: section({ name: { text: quote(mod.title), data: mod.title }, unvouched: unvouchedText(mod, tools) }),
      attention: attention && attentionSection(attention),
      ...Object.fromEntries(observed.map(([name, value]) => [name, sectionOf(value)])),
    },
    legal,
    legalText: tools.length > TOOLS_IN_FULL ? Object.fromEntries(usable.map(({ key }) => [key, ''])) : undefined,
    actions: Object.fromEntries(
      tools.map(({ key, name, spec, isUnvouched }) => [
        key,
        { ...spec, ...(key !== name && { gameName: name }), ...(isUnvouched && { group: groupOf(mod) }) },
      ]),
    ),
  };
}

function unvouchedText(mod: Mod, tools: Tool[]): string | undefined {
  const { length } = tools.filter(({ isUnvouched }) => isUnvouched);
  return length > 0 ? `${length} of its tools are listed only if the owner's allow has ${groupOf(mod)}` : undefined;
}

function attentionSection({ severity, summary, blocking, stateInvalidated, cause, sample }: Attention): Section {
  return section({
    summary: `${severity}: ${summary}`,
    blocking: { text: blocking ? 'tools are held back until you acknowledge' : undefined, data: blocking },
    stale: stateInvalidated ? 'what you read before may no longer hold' : undefined,
    cause,
    log: sample.join('\n') || undefined,
  });
}
