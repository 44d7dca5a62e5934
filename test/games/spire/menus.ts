import { demand, parameter } from './content.ts';

/** `choices` maps each option to its effect, or to undefined if it is shown disabled. */
function menu(name, choices, fields = {}) {
  const names = Object.keys(choices);
  const options =
    name === 'main' ? names : names.map((option) => ({ name: option, enabled: Boolean(choices[option]) }));
  return {
    show: () => ({
      state_type: 'menu',
      menu_screen: name,
      message: `The ${name} screen.`,
      ...(names.length > 0 && { options }),
      ...fields,
    }),
    actions: {
      menu_select(body) {
        const asked = parameter(body, 'option', 'string').toLowerCase();
        const effect = choices[names.find((option) => option.toLowerCase() === asked)];
        demand(effect, `Unknown menu option: ${asked}`);
        return effect;
      },
    },
  };
}

export function popup(world, body, yes = () => {}) {
  const closing = (effect) => () => {
    world.popup = undefined;
    effect();
  };
  return menu('popup', { yes: closing(yes), no: closing(() => {}) }, { body });
}

/** Its pages all read the same. */
export function tutorial(world, pages) {
  const advance = () => --pages > 0 || (world.popup = undefined);
  return menu('tutorial', { advance, proceed: advance });
}

/** Picking a character changes nothing in the state. */
function characterSelect(world) {
  let picked = 'The Ironclad';
  const character = (id, name, locked = false) => ({
    id,
    name,
    locked,
    hp: 80,
    gold: 99,
    energy: 3,
    description: null,
  });
  const embark = () => world.embark(picked);
  const choices = {
    IRONCLAD: () => (picked = 'The Ironclad'),
    SILENT: () => (picked = 'The Silent'),
    DEFECT: undefined,
    confirm: embark,
    embark,
    back: () => (world.menu = modes(world)),
  };
  const characters = [
    character('IRONCLAD', 'The Ironclad'),
    character('SILENT', 'The Silent'),
    character('DEFECT', 'The Defect', true),
  ];
  return menu('character_select', choices, { characters });
}

/** These screens have no options, and the mod has no way back from them. */
const deadEnd = (world, name) => () => (world.menu = menu(name, {}));

function modes(world) {
  return menu('singleplayer', {
    standard: () => (world.menu = characterSelect(world)),
    daily: deadEnd(world, 'main'),
    custom: deadEnd(world, 'main'),
    back: () => (world.menu = mainMenu(world)),
  });
}

export function mainMenu(world, savedRun = false) {
  const abandon = () => (world.popup = popup(world, 'Abandon this run?', () => (world.menu = mainMenu(world))));
  return menu('main', {
    ...(savedRun
      ? { continue: () => (world.menu = undefined), abandon_run: abandon }
      : { singleplayer: () => (world.menu = modes(world)) }),
    multiplayer: deadEnd(world, 'multiplayer'),
    compendium: deadEnd(world, 'compendium'),
    settings: deadEnd(world, 'settings'),
    quit: deadEnd(world, 'main'),
  });
}

export function gameOver(world) {
  const { actions } = menu('game_over', { main_menu: () => (world.menu = mainMenu(world)) });
  return {
    show: () => ({ state_type: 'game_over', game_over: { message: 'Run ended.', options: ['main_menu'] } }),
    actions,
  };
}
