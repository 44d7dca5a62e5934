import { isObject, quote, section, sectionOf, shapeOf, textOf, type Section, type View } from 'gamehost/pack';
import { choicesOf } from './receive.ts';
import type { Ctx, Force, Registered, State } from './types.ts';

/** Some games register a force's actions just after it. */
const AFTER_FORCE_MS = 30;
const NOTE_CHARS = 200;

export function view({ game, actions, force, chatty }: State, ctx: Ctx): View {
  const isAnswered = force !== undefined && force.id === ctx.saved.answered;
  const choices = force && !isAnswered ? choicesOf(force, actions) : [];
  const open = choices.length > 0 ? force : undefined;
  const quietMs = open ? AFTER_FORCE_MS : ctx.settings.quiet_ms;
  return {
    status: open ? 'turn' : 'idle',
    basis: [open?.id ?? null, actions.map(({ key }) => key).toSorted()],
    // The protocol has no results. All that it tells is which game this is, and when that starts anew.
    match: game === undefined ? null : { id: `${ctx.saved.restarts ?? 0} ${game}` },
    quietMs: chatty ? 0 : quietMs,
    sections: {
      game: section({ name: game && { text: quote(game), data: game } }),
      decision: open && decision(open, choices),
      state: open?.state ? stateOf(open) : undefined,
      earlier:
        isAnswered && force.state && !force.ephemeral ? { ...stateOf(force), summary: 'the last state' } : undefined,
    },
    legal: actions.map((action) => ({
      action: action.key,
      basis: [action.spec, open && choices.includes(action) ? open.id : null],
    })),
    actions: Object.fromEntries(
      actions.map(({ key, name, spec }) => [key, key === name ? spec : { ...spec, gameName: name }]),
    ),
    definitions: Object.fromEntries(actions.map((action) => [action.key, definition(action)])),
  };
}

function decision({ query, carried }: Force, choices: Registered[]): Section {
  const keys = choices.map(({ key }) => key);
  return section({
    query,
    choose: { text: keys.join(', '), data: keys },
    note: carried ? 'asked before the game connected again' : undefined,
  });
}

/** A state is text in any format. Where it is a JSON object, conditions can read its fields. */
function stateOf({ state }: Force): Section {
  try {
    const parsed: unknown = JSON.parse(state);
    return sectionOf(isObject(parsed) ? parsed : state);
  } catch {
    return sectionOf(state);
  }
}

/** Choices often live in a schema that changes each turn, so its shape is told with the description. */
function definition({ spec: { description, input } }: Registered): string {
  const properties = Object.entries(isObject(input?.properties) ? input.properties : {});
  const notes = properties.flatMap(([name, schema]) =>
    isObject(schema) && schema.description ? [`${name}: ${textOf(schema.description, NOTE_CHARS)}`] : [],
  );
  const shape = shapeOf(input);
  return textOf([description, ...(shape === '{}' ? [] : [shape]), ...notes].join(' '), 2_400);
}
