import type { PackFiles } from '../../core/packaging/lock.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { isFirstSeat } from '../../core/protocol/seat-name.ts';
import { indented, printable, shorten } from '../../core/util/text.ts';
import type { NewsItem } from '../../host/operations/dev/news.ts';

const CONTEXT_LINES = 2;
const CODE_CHARS = 160;
const LINE_CHARS = 200;
const CHARS_PER_TOKEN = 4;

/** The lines around a place in one of the pack's files; none if there is no such place. */
export function codeFrame(files: PackFiles, file: string, line = 0): string[] {
  const lines = files.get(file)?.toString().split(/\r?\n/) ?? [];
  if (line < 1 || line > lines.length) return [];
  const first = Math.max(1, line - CONTEXT_LINES);
  const width = String(line + CONTEXT_LINES).length;
  return lines.slice(first - 1, line + CONTEXT_LINES).map((code, offset) => {
    const number = first + offset;
    return `  ${number === line ? '>' : ' '} ${String(number).padStart(width)} | ${shorten(printable(code), CODE_CHARS)}`;
  });
}

/** The host puts the place of a pack's error into its message, which is all that reaches us of a failed call. */
export function withCodeFrame(files: PackFiles, message: string): string {
  const [, file = '', line] = /(?:threw|crashed) at (.+?):(\d+):/.exec(message) ?? [];
  return [indented(message), ...codeFrame(files, file, Number(line ?? 0))].join('\n');
}

export function newsText(item: NewsItem, files: PackFiles, wholeFrames: boolean): string {
  const seat = isFirstSeat(item.seat) ? '' : `${item.seat} `;
  switch (item.kind) {
    case 'frame': {
      const frame = printable(wholeFrames ? item.text : shorten(item.text, LINE_CHARS));
      return `  ${seat}${item.dir === 'out' ? '→' : '←'} ${item.link} ${frame}${item.action ? '  (the action)' : ''}`;
    }
    case 'printed':
      return `  ${seat}printed: ${indented(item.text.trimEnd())}`;
    case 'note':
      return `note: ${printable(item.text)}`;
    case 'problem':
      return `${seat}error: ${withCodeFrame(files, item.text)}`;
    case 'reply': {
      const { op, args, outcome, chars, ms, message } = item;
      const asked = shorten(JSON.stringify({ ...(args as object), game: undefined }), LINE_CHARS);
      const nearLimit = chars > LIMITS.replyChars * 0.7 ? `, near the limit of ${LIMITS.replyChars}` : '';
      const size = `${chars} characters (about ${Math.ceil(chars / CHARS_PER_TOKEN)} tokens${nearLimit})`;
      const head = printable(`${seat}${op}${asked === '{}' ? '' : ` ${asked}`}: ${outcome}, ${size}, ${ms} ms`);
      return message ? `${head}\n  ${withCodeFrame(files, message)}` : head;
    }
  }
}
