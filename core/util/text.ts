// Control characters could drive a terminal; separators and direction marks could fake or reorder lines.
const LINE_BREAKS = /\r\n|[\r\v\f\u0085\u2028\u2029]/g;
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

export function printable(text: string): string {
  return text.replace(LINE_BREAKS, '\n').replace(UNPRINTABLE, '');
}

/** Text written by someone else, on one line and in quotes, so that it cannot pass for the host's. */
export function quote(text: string): string {
  return JSON.stringify(printable(text));
}

/** Further lines are indented, so that text from a game never starts a line of a reply. */
export function indented(text: string): string {
  return printable(text).replaceAll('\n', '\n  ');
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
