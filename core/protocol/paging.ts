import { fault } from './errors.ts';
import { LIMITS } from './limits.ts';

const PART_CHARS = LIMITS.replyChars - 1_000;

/** Splits `map#2` into the name and the part. */
export function partOf(asked: string): { name: string; part: number } {
  const [, name = asked, part = '1'] = /^(.+)#(\d+)$/s.exec(asked) ?? [];
  return { name, part: Number(part) };
}

/** One part of a long text, cut between lines where it can be, ending with how to ask for the next. */
export function paged(text: string, part: number, ask: string): string {
  const parts: string[] = [];
  for (let start = 0; start < text.length || parts.length === 0;) {
    let end = start + PART_CHARS;
    if (end < text.length) {
      const lineEnd = start + text.slice(start, end + 1).lastIndexOf('\n');
      if (lineEnd > start + PART_CHARS / 2) end = lineEnd;
      else if (/[\ud800-\udbff]/.test(text.charAt(end - 1))) end--;
    }
    const midLine = start > 0 && text[start - 1] !== '\n';
    parts.push((midLine ? '  ' : '') + text.slice(start, end));
    start = text[end] === '\n' ? end + 1 : end;
  }
  const shown = parts[part - 1];
  if (shown === undefined) throw fault('NOT_FOUND', `${ask} has parts 1 to ${parts.length}, not ${part}.`);
  return part < parts.length ? `${shown}\n(part ${part} of ${parts.length}; next: ${ask}#${part + 1})` : shown;
}
