import { section } from 'gamehost/pack';
import type { Blocks, Character, Game, MenuOption } from '../mod/state.ts';
import { joined, namedText, plain, tally } from '../wording.ts';
import type { Move, Scene, Screen } from './screen.ts';

/** What leads to a single-player run and has a way back. On any other menu, only `back` is offered. */
const ALLOWED = new Map(
  Object.entries({
    main: ['continue', 'singleplayer', 'abandon_run'],
    singleplayer: ['standard', 'back'],
    character_select: ['confirm', 'embark', 'back'],
    tutorial_prompt: ['no', 'yes'],
    tutorial: ['advance', 'proceed'],
    timeline: ['advance', 'back'],
  }),
);
/** Captions come in the player's language, in lower case. Those that are not here need consent, so a gap is safe. */
const DECLINES = new Set(
  `no cancel back close nein abbrechen zurück non annuler retour cancelar não annulla nie anuluj hayır iptal нет отмена
  いいえ キャンセル 아니요 아니오 취소 否 不 不了 取消 返回`.split(/\s+/),
);
const ACKNOWLEDGES = new Set(
  'ok okay got_it continue dismiss verstanden aceptar tamam ок 확인 好 好的 确定 知道了'.split(' '),
);
const CONSENT = "An answer that is not listed needs the owner's consent. If you need one, ask the person.";

export function isCharacter({ characters }: Game, option: string): boolean {
  return characters?.some(({ id }) => id === option) ?? false;
}

function enabled(options: MenuOption[] | undefined): string[] {
  const names = (options ?? []).map((option) =>
    typeof option === 'string' ? option : option?.enabled !== false && option?.name,
  );
  return names.filter((name) => typeof name === 'string');
}

function isAllowed(game: Game, option: string): boolean {
  if (game.menu_screen === 'popup') return true;
  // A co-op lobby has the same screen, where embarking would involve other people.
  const allowed = 'lobby' in game ? undefined : ALLOWED.get(game.menu_screen ?? '');
  return allowed ? allowed.includes(option) || isCharacter(game, option) : option === 'back';
}

/**
 * A pop-up that a person left open can be the last step of abandoning a run or deleting a profile, in any language.
 * Only declining is known to be harmless, and closing a notice that asks nothing.
 */
function destroys(game: Game, option: string): boolean {
  if (game.menu_screen !== 'popup') return option === 'abandon_run';
  const isNotice = game.options?.length === 1 && !/[?？]/.test(`${game.message} ${game.body}`);
  return !DECLINES.has(option) && !(isNotice && ACKNOWLEDGES.has(option));
}

function choice(option: string): Move {
  return { action: 'menu_select', args: { option }, wire: { option } };
}

function characterText({ name, locked, hp, gold, energy, description, starting_relics, starting_deck }: Character) {
  if (locked) return `${plain(name)} (locked)`;
  const facts = joined([plain(name), hp && `${hp} HP`, gold && `${gold} gold`, energy && `${energy} energy`]);
  const deck = starting_deck?.length && `Deck: ${tally(starting_deck.map(plain))}`;
  return joined([facts, plain(description), ...(starting_relics ?? []).map(namedText), deck], '; ');
}

export function menu({ game, saved }: Scene): Screen {
  const { menu_screen, characters, blocked_options } = game;
  const moves = enabled(game.options)
    .filter((option) => isAllowed(game, option))
    .map((option): Move => ({ ...choice(option), ...(destroys(game, option) && { kind: 'destructive' }) }));
  const blocked = blocked_options?.map(({ name, reason }) => `${name} (${reason})`).join(', ');
  const picked = characters && saved.character;
  const about = section({
    name: menu_screen,
    text: joined([plain(game.message), plain(game.body)], ' ') || undefined,
    consent: menu_screen === 'popup' && moves.some(({ kind }) => kind) ? CONSENT : undefined,
    blocked: blocked ? `${blocked}: only a person can do this` : undefined,
    picked: picked ? { text: `${picked} (from your pick; the game does not show it)`, data: picked } : undefined,
  });
  const rows = characters?.map((character) => ({ key: character.id, text: characterText(character) }));
  return { sections: { menu: about, characters: rows && { rows } }, moves };
}

export function gameOver({ game }: Scene, { message, options }: Blocks['game_over']): Screen {
  const about = section({ text: plain(message), died: game.player ? game.player.hp <= 0 : undefined });
  return {
    sections: { game_over: about },
    moves: enabled(options)
      .filter((option) => option === 'main_menu')
      .map(choice),
  };
}
