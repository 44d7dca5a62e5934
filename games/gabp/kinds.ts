import type { Fields, Kind } from './types.ts';
import { namesOf } from './wire.ts';

/** `unvouched`: nothing says what the tool does, so it waits for the owner. */
export type Judgement = Kind | 'unvouched';

const wordSet = (words: string) => new Set(words.split(/\s+/));

const CHEATS = wordSet(`cheat cheats debug dev devmode god godmode admin script scripts scripting lua csharp python
  javascript code eval exec command commands cmd console shell reflection invoke spawn teleport kill heal revive resurrect
  grant unlock reveal noclip invincible`);
const ALTERS = 'add set give change modify edit max fill';
const GAINS = `gold money silver cash currency item resource health hp stamina xp experience level skill stat attribute
  perk trait renown influence relation troop position weather`;
const either = (words: string) => `(?:${words.split(/\s+/).join('|')})`;
/** Also run together, as in `giveitem`. */
const GAINING = new RegExp(
  `\\b${either(ALTERS)}(?:.* )?${either(GAINS)}s?\\b|\\b${either(GAINS)}s? ${either(ALTERS)}\\b`,
);
const ADMITS_CHEAT = /\b(cheats?|god ?mode|dev(eloper)? mode|debug (action|command|menu)s?|console commands?)\b/i;
const DESTROYS = wordSet('delete destroy erase wipe overwrite reset restart quit exit shutdown save load');
const RISKY_TAGS = wordSet('destructive dangerous unsafe irreversible');
const WRITING_TAGS = wordSet('write writes mutating mutation mutates statechanging');
/** `get_in`, `get_or_create` and `list_for_sale` are no queries. */
const NOT_IN_A_QUERY = wordSet('and or then in into out on off up down for');
const CHANGES = 'give grant add spawn create consume clear remove delete set reset move take make';
const TELLS_OF_CHANGE = new RegExp(`(?:^|[.;,] |\\b(?:and|then|also) )${either(CHANGES)}s?\\b`, 'i');

function wordsOf(text: string): string[] {
  const spaced = text.replace(/([a-z0-9])([A-Z])/g, '$1 $2').toLowerCase();
  return spaced.match(/[a-z]+/g) ?? [];
}

/** `Read-Only` and `read_only` are `readonly`. */
export function tagsOf({ tags }: Fields): string[] {
  return namesOf(typeof tags === 'string' ? [tags] : tags).map((tag) => wordsOf(tag).join(''));
}

function isQuery(name: string, description: string): boolean {
  const [verb = '', ...rest] = wordsOf(name.split(/[/.]/).at(-1) ?? '');
  const asks = /^(get|list)$/.test(verb) || (rest.length === 0 && /^(status|state|info|ping)$/.test(verb));
  return asks && !rest.some((word) => NOT_IN_A_QUERY.has(word)) && !TELLS_OF_CHANGE.test(description);
}

/** What a mod admits of a tool comes first, then the label that the pack has for it, then its words. */
export function judgementOf(tool: Fields, label?: Kind): Judgement {
  const [name = '', description = ''] = [tool.name, tool.description].map((text) =>
    typeof text === 'string' ? text : '',
  );
  const tags = tagsOf(tool);
  if (label === 'cheat' || tags.includes('cheat')) return 'cheat';
  const isRisky = tags.some((tag) => RISKY_TAGS.has(tag));
  const writes = tags.some((tag) => WRITING_TAGS.has(tag));
  if (label) return isRisky ? 'destructive' : writes && label === 'read' ? 'write' : label;

  const words = wordsOf(name);
  const cheats = [...words, ...tags].some((word) => CHEATS.has(word)) || GAINING.test(words.join(' '));
  if (cheats || ADMITS_CHEAT.test(description)) return 'cheat';
  if (isRisky) return 'destructive';
  if (!writes && isQuery(name, description)) return 'read';
  if (words.some((word) => DESTROYS.has(word))) return 'destructive';
  return !writes && tags.includes('readonly') ? 'read' : 'unvouched';
}
