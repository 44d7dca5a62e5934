import type { Described, PileCard, Power, Text } from './mod/state.ts';

const ICON_RUN = /(?<number>\d+ ?)?(?<run>\[(?<file>\w+)_icon\.png\](?:\[\k<file>_icon\.png\])*)/g;

/** The game's text on one line, with its icons as words: two energy icons become `2 Energy`. */
export function plain(text: Text): string {
  const worded = String(text ?? '').replace(ICON_RUN, (_, number: string | undefined, run: string, file: string) => {
    const noun = file.slice(file.lastIndexOf('_') + 1);
    return `${number?.trim() ?? run.split('[').length - 1} ${noun.charAt(0).toUpperCase()}${noun.slice(1)}`;
  });
  return worded.replace(/\s+/g, ' ').trim();
}

type Part = string | false | 0 | null | undefined;

export function joined(parts: Part[], separator = ', '): string {
  return parts.filter(Boolean).join(separator);
}

export function copies(count: number): string {
  return count > 1 ? `x${count}` : '';
}

/** `Bash, Strike x5`, in an order that says nothing about the pile's own. */
export function tally(names: string[]): string {
  const counted = (name: string) => joined([name, copies(names.filter((other) => other === name).length)], ' ');
  return [...new Set(names)].toSorted().map(counted).join(', ');
}

export function costText({ cost, star_cost }: Pick<PileCard, 'cost' | 'star_cost'>): string {
  return `cost ${cost ?? 'unknown'}${star_cost ? ` + ${star_cost} stars` : ''}`;
}

export function namedText({ name, description }: Described): string {
  return joined([plain(name), plain(description)], '. ');
}

/** The guide's rules page explains these, which come up in almost every hand. As powers they are still defined. */
const BASIC_KEYWORDS = new Set(['Block', 'Exhaust', 'Unplayable', 'Eternal', 'Ethereal', 'Strength', 'Vulnerable']);

/** Collects the rules text of what is in view, which the host tells once. */
export class Glossary {
  readonly entries = new Map<string, string>();

  define(key: string, text: string, keywords?: Described[]): void {
    if (text) this.entries.set(key, text);
    this.keywords(keywords);
  }

  keywords(keywords: Described[] | undefined): void {
    for (const { name, description } of keywords ?? []) {
      const key = plain(name);
      if (key && description && !BASIC_KEYWORDS.has(key) && !this.entries.has(key))
        this.entries.set(key, plain(description));
    }
  }

  card(key: string, card: PileCard & { type?: Text }): void {
    const kind = joined([plain(card.name), card.type, costText(card)]);
    this.define(key, joined([kind, plain(card.description)], '. '), card.keywords);
  }

  /** Returns `Weak 2`. Its text is defined with X for the amount, so that it is not told again at every tick. */
  power({ id, name, amount, description, keywords }: Power): string {
    const parts = Number.isFinite(amount) ? plain(description).split(new RegExp(`(?<![\\d.])${amount}(?![\\d%])`)) : [];
    const text = parts.length === 2 ? parts.join('X').replace(/\bX turn\b/, 'X turns') : plain(description);
    const title = plain(name) || id;
    let label = title;
    for (let copy = 2; (this.entries.get(`${label} X`) ?? text) !== text; copy++) label = `${title}#${copy}`;
    this.define(`${label} X`, text, keywords);
    return `${label} ${amount}`;
  }
}
