// Control characters could drive a terminal; separators and direction marks could fake or reorder lines;
// tag characters are text that a model reads and a person does not see.
const LINE_BREAKS = /\r\n|[\r\v\f\u0085\u2028\u2029]/g;
const UNPRINTABLE = /[^\t\n -~\u00a0-\u2029\u202f-\u2065\u206a-\u{dffff}\u{e0080}-\u{10ffff}]/gu;
/** What a reader cannot see, or cannot tell from a space. */
const unseen = onFirstUse(String.raw`[\p{Cc}\p{Cf}\p{DI}\u2800]|[^\P{Z} ]`, 'gu');

/** For a pattern with Unicode classes. V8 looks up those of a literal as it reads the file, which slows every command. */
export function onFirstUse(source: string, flags: string): () => RegExp {
  let pattern: RegExp | undefined;
  return () => (pattern ??= new RegExp(source, flags));
}

export function printable(text: string): string {
  return text.replace(LINE_BREAKS, '\n').replace(UNPRINTABLE, '');
}

/** Text written by someone else, on one line and in quotes, so that it cannot pass for the host's. */
export function quote(text: string): string {
  return JSON.stringify(printable(text));
}

export function oneLine(text: string): string {
  return printable(text).replaceAll('\n', ' ');
}

export function escaped(marks: string): string {
  return marks.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** JSON with the same value that is safe on a terminal: `JSON.stringify` leaves C1 controls and direction marks raw. */
export function jsonText(value: unknown): string {
  return (JSON.stringify(value) ?? '').replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu,
    escaped,
  );
}

export function isAllVisible(text: string): boolean {
  return text.search(unseen()) === -1;
}

/** A name in quotes, with every character that cannot be seen spelled out. */
export function spelledOut(name: string): string {
  return JSON.stringify(name).replace(unseen(), escaped);
}

/** Someone else's name or version inside a sentence of ours, in quotes if it could end that sentence or add to it. */
export function asName(name: string): string {
  return isAllVisible(name) && !/[,;!?"]|[.:](?: |$)/.test(name) ? name : spelledOut(name);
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
