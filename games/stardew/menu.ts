import { distinctKeys } from 'gamehost/pack';
import type { Snapshot } from './protocol.ts';
import type { State } from './types.ts';

type Menu = NonNullable<Snapshot['menu']>;

const KEY_CHARS = 40;
const CLOSABLE = new Set(['GameMenu', 'ShopMenu', 'LetterViewerMenu', 'ItemGrabMenu', 'CraftingPage']);

/** The labels that the mod makes up itself. Any other stays as it came. */
const MOD_LABELS: [RegExp, string][] = [
  [/^继续$/, 'continue'],
  [/^(确认收入结算并继续保存|确认升级选项)$/, 'ok'],
  [/^(关闭信件|关闭物品菜单)$/, 'close'],
  [/^接受信件任务$/, 'accept quest'],
  [/^下一页$/, 'next page'],
  [/^上一页$/, 'previous page'],
  [/^(领取附件|取走物品)：/, 'take '],
  [/^放入背包：/, 'put in bag '],
];

/** The menu that the agent has to deal with. The one with which the mod pauses is none. */
export function openMenu({ farm, pause }: State): Menu | undefined {
  const menu = farm?.snapshot.menu;
  return menu?.type === 'GameMenu' && pause.selfOpened ? undefined : menu;
}

export function isClosable({ type }: Menu): boolean {
  return CLOSABLE.has(type);
}

/** Other menus carry only the mod's hint on how to use them. */
export function wordsOf({ type, text }: Menu): string | undefined {
  return text && (type === 'DialogueBox' || type === 'LetterViewerMenu') ? text : undefined;
}

export function optionsOf(menu: Menu | undefined): { key: string; label: string; ref: string }[] {
  const options = (menu?.options ?? []).map(({ ref, label }) => ({
    ref,
    label: MOD_LABELS.reduce((text, [pattern, english]) => text.replace(pattern, english), label),
  }));
  const keys = distinctKeys(options, ({ label }) => label.slice(0, KEY_CHARS).trim() || 'option');
  return options.map((option, index) => ({ ...option, key: keys[index] ?? '' }));
}
