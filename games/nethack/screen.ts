import type { TerminalScreen } from 'gamehost/pack';
import type { Asking, Status } from './types.ts';

/** Reads NetHack's screen: a message line, 21 rows of map and two of status, with windows drawn over them. */

const MORE = '--More--';
const BROWN = 3;
const LAST_MAP_ROW = 21;
/** A question that one key answers lists the keys, or asks for a direction. */
const TAKES_KEY = /\[[^\]]*\]( \(.\))?$|direction\?|\(y\/n\)/i;

/** Saving would end the match, whose folder goes with it. In explore mode nobody dies, so a score would mean nothing. */
export const DECLINED = {
  'Really save?': 'A game cannot be saved here.',
  'want to enter explore mode?': 'Explore mode is not allowed here.',
};

const beforeCursor = ({ rows, cursor }: TerminalScreen) => (rows[cursor.row] ?? '').slice(0, cursor.column).trimEnd();

/** The lines above a window's last one, from its left edge. */
function windowLines(screen: TerminalScreen, last: string): string[] {
  const left = beforeCursor(screen).length - last.length;
  return screen.rows
    .slice(0, screen.cursor.row)
    .map((row) => row.slice(Math.max(0, left - 1)).trim())
    .filter(Boolean);
}

/** What the game shows above `--More--`: a message, or a window of text. Undefined if it does not wait there. */
export function textToPass(screen: TerminalScreen): string[] | undefined {
  const line = beforeCursor(screen);
  if (!line.endsWith(MORE)) return undefined;
  const { rows, cursor } = screen;
  const isMessage = cursor.row === 0 || (cursor.row <= 3 && /^\S/.test(rows[0] ?? '') && /^\S/.test(line));
  if (!isMessage) return windowLines(screen, MORE);
  return [[...rows.slice(0, cursor.row), line.slice(0, -MORE.length)].join(' ').trim()];
}

export function askingOf(screen: TerminalScreen): Asking {
  const { rows, cursor, exit } = screen;
  if (exit) return { is: 'nothing' };
  const line = beforeCursor(screen);
  const [last, page = 1, pages = 1] = /\((?:end|(\d+) of (\d+))\)$/.exec(line) ?? [];
  if (last) return { is: 'menu', lines: windowLines(screen, last), page: Number(page), pages: Number(pages) };
  // A long question goes on in the next row, where the cursor then stands after it.
  const isWrapped = cursor.row === 1 && (rows[0]?.length ?? 0) > 60 && /^\S/.test(line) && line === rows[1];
  if (cursor.row > 0 && cursor.row <= LAST_MAP_ROW && !isWrapped) return { is: 'command' };
  const text = cursor.row > LAST_MAP_ROW ? line : rows.slice(0, cursor.row + 1).join('');
  return { is: 'question', text, takesLine: !TAKES_KEY.test(text) || text.includes('[yes/no]') };
}

export function mapOf({ rows }: TerminalScreen): string[] {
  return rows.slice(1, LAST_MAP_ROW + 1);
}

export function doorsOf({ spans }: TerminalScreen): string[] {
  return spans
    .filter(({ fg, bold }) => fg === BROWN && !bold)
    .flatMap(({ row, column, text }) =>
      Array.from(text.matchAll(/[-|+]/g), ({ index }) => `${column + index + 1},${row - 1}`),
    );
}

/** Undefined while a window covers it. */
export function statusOf({ rows }: TerminalScreen): Status | undefined {
  const [hero = '', line = ''] = rows.slice(LAST_MAP_ROW + 1).map((row) => row.replace(/\s+/g, ' '));
  const found =
    /^(.*?) ?\S:(\d+) HP:(-?\d+)\((\d+)\) Pw:(\d+)\((\d+)\) AC:(-?\d+) (?:Xp|Exp|HD):(\d+)(?:\/(\d+))? T:(\d+) ?(.*)/.exec(
      line,
    );
  if (!found) return undefined;
  const [gold = 0, hp = 0, maxHp = 0, power = 0, maxPower = 0, ac = 0, level = 0, experience = 0, turn = 0] = found
    .slice(2, -1)
    .map((figure) => Number(figure ?? 0));
  const depth = Number(/\d+/.exec(found[1] ?? '')?.[0] ?? 0);
  return { hp, maxHp, power, maxPower, ac, level, experience, gold, depth, turn, conditions: found.at(-1) ?? '', hero };
}
