import { distinctKeys, UNKNOWN, type Row } from 'gamehost/pack';
import { itemText, nameOfId } from './items.ts';
import type { Item, Quest, Recipe, Save, Shop } from './protocol.ts';
import { SEASONS } from './words.ts';

/** The lists that both the view and the read actions show. */

/** The game gives an endless stock as the largest integer. */
const ENDLESS = 1_000_000;

export function rowsText(rows: Row[]): string {
  return rows.map(({ key, text }) => `${key}: ${text}`).join('\n') || 'nothing';
}

export function itemRows(items: Item[]): Row[] {
  return items.map(({ slot, ...item }) => ({ key: String(slot), text: itemText(item), data: item }));
}

export function saveRows(saves: Save[]): Row[] {
  return saves.map((save) => {
    const { saveId, playerName, farmName, money, date, compatible } = save;
    const when = `${SEASONS[date.seasonIndex] ?? UNKNOWN} ${date.day}, year ${date.year}`;
    const text = `${playerName} of ${farmName}, ${when}, ${money}g${compatible === false ? ' (needs a newer game)' : ''}`;
    return { key: saveId, text, data: save };
  });
}

export function shopRows({ items, currencyId, affordable }: Shop): Row[] {
  const keys = distinctKeys(items, ({ itemId }) => itemId);
  const rows = items.map(({ itemId, name, price, stock }, index) => {
    const cost = price < 0 ? 'price unknown' : `${price}${currencyId === 0 ? 'g' : ''}`;
    const left = stock >= 0 && stock < ENDLESS ? `, ${stock} left` : '';
    return { key: keys[index] ?? itemId, text: `${name} ${cost}${left}`, data: { name, price, stock } };
  });
  const currency = { key: 'currency', text: `not gold, so buy does not work; you have ${affordable}` };
  return currencyId > 0 ? [currency, ...rows] : rows;
}

export function recipeRows(recipes: Recipe[]): Row[] {
  return recipes.map(({ recipe, producedPerCraft, craftable, ingredients }) => {
    const needs = ingredients.map(
      ({ itemOrCategory, count, available }) => `${count} ${nameOfId(itemOrCategory)} (have ${available})`,
    );
    const makes = producedPerCraft > 1 ? `; makes ${producedPerCraft}` : '';
    return { key: recipe, text: needs.join(', ') + makes, data: { craftable, producedPerCraft, ingredients } };
  });
}

export function questRows(quests: Quest[]): Row[] {
  const keys = distinctKeys(quests, ({ title }) => title);
  return quests.map((quest, index) => {
    const { completed, objective, daysLeft, moneyReward } = quest;
    const facts = [
      completed ? 'done' : objective,
      daysLeft && `${daysLeft} days left`,
      moneyReward > 0 && `${moneyReward}g`,
    ];
    return { key: keys[index] ?? quest.id, text: facts.filter(Boolean).join(', '), data: quest };
  });
}
