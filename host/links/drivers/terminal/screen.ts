import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal, type IBuffer, type IBufferCell, type IMarker } from '@xterm/headless';
import type { TerminalColour, TerminalScreen, TerminalSpan } from '../../../../core/pack/terminal.ts';

type Picture = Pick<TerminalScreen, 'rows' | 'spans' | 'cursor'>;
type Style = Omit<TerminalSpan, 'row' | 'column' | 'index' | 'text'>;

const LINES_KEPT = 1_000;
const ALTERNATE_SCREEN = [47, 1047, 1049];
const SHOW_CURSOR = 25;
/** The sequences that take the cursor up or to a row, which a program that prints lines has no use for. */
const ADDRESSING = ['H', 'f', 'A', 'F', 'd'];

const colourOf = (isDefault: boolean, isRgb: boolean, value: number): TerminalColour | undefined =>
  isDefault ? undefined : isRgb ? `#${value.toString(16).padStart(6, '0')}` : value;

function styleOf(cell: IBufferCell): Style {
  return {
    fg: colourOf(cell.isFgDefault(), cell.isFgRGB(), cell.getFgColor()),
    bg: colourOf(cell.isBgDefault(), cell.isBgRGB(), cell.getBgColor()),
    inverse: cell.isInverse() ? true : undefined,
    bold: cell.isBold() ? true : undefined,
    underline: cell.isUnderline() ? true : undefined,
  };
}

/** What a person would see of a program's output: the screen, and the lines that it has printed. */
export class Screen {
  readonly #terminal: Terminal;
  #cursorIsVisible = true;
  #isAddressed = false;
  /** Programs leave the alternate screen as they end, and their last picture goes with it. */
  #left?: Picture;
  /** The first line that is not yet in `#lines`. */
  #untaken?: IMarker;
  #lines: string[] = [];
  #lineCount = 0;

  /** `reply` takes the terminal's answers to the program's questions, such as where the cursor is. */
  constructor(columns: number, rows: number, reply: (text: string) => void) {
    const terminal = new Terminal({
      cols: columns,
      rows,
      scrollback: LINES_KEPT,
      allowProposedApi: true,
      logLevel: 'off',
    });
    this.#terminal = terminal;
    terminal.loadAddon(new Unicode11Addon());
    terminal.unicode.activeVersion = '11';
    terminal.onData(reply);
    const isNormal = () => terminal.buffer.active.type === 'normal';
    terminal.onScroll(() => (this.#isAddressed &&= !isNormal()));
    const notice = (id: { prefix?: string; final: string }, see: (numbers: unknown[]) => void) =>
      terminal.parser.registerCsiHandler(id, (numbers) => (see(numbers), false));
    for (const final of ADDRESSING) notice({ final }, () => (this.#isAddressed ||= isNormal()));
    notice({ prefix: '?', final: 'h' }, (modes) => (this.#cursorIsVisible ||= modes.includes(SHOW_CURSOR)));
    notice({ prefix: '?', final: 'l' }, (modes) => {
      this.#cursorIsVisible &&= !modes.includes(SHOW_CURSOR);
      if (isNormal() || !ALTERNATE_SCREEN.some((mode) => modes.includes(mode))) return;
      this.#left = this.#picture();
      this.#isAddressed = false;
    });
    this.#untaken = terminal.registerMarker();
  }

  get wantsApplicationKeys(): boolean {
    return this.#terminal.modes.applicationCursorKeysMode;
  }

  /** Resolves when the bytes are on the screen. */
  write(bytes: Uint8Array | string): Promise<void> {
    return new Promise((resolve) => this.#terminal.write(bytes, resolve));
  }

  /** Forgets what came before the next keys, of the lines only the first `told`. */
  turnPage(told: number): void {
    this.#lines = this.#lines.slice(Math.max(0, this.#lines.length - (this.#lineCount - told)));
    this.#left = undefined;
  }

  read(hasEnded: boolean): Picture & Pick<TerminalScreen, 'columns' | 'fullScreen' | 'lines' | 'lineCount' | 'prompt'> {
    const { buffer, cols: columns } = this.#terminal;
    const isNormal = buffer.active.type === 'normal';
    const left = hasEnded && isNormal && this.#left?.rows.some(Boolean) ? this.#left : undefined;
    const prompt = isNormal ? this.#takeLines(buffer.active) : '';
    const lastLine = hasEnded && prompt ? [prompt] : [];
    return {
      ...(left ?? this.#picture()),
      columns,
      fullScreen: !isNormal || this.#isAddressed || left !== undefined,
      lines: [...this.#lines, ...lastLine],
      lineCount: this.#lineCount + lastLine.length,
      prompt: hasEnded ? '' : prompt,
    };
  }

  /** Gives the unfinished line. On a screen that is drawn on, only what has scrolled away counts as lines. */
  #takeLines(buffer: IBuffer): string {
    const cursorLine = buffer.baseY + buffer.cursorY;
    let end = this.#isAddressed ? buffer.baseY : cursorLine;
    while (end > 0 && buffer.getLine(end)?.isWrapped) end--;
    // A marker goes when its line is erased, or drops out of the scrollback.
    const isLost = this.#untaken?.isDisposed !== false;
    const hasOverflowed = isLost && buffer.baseY >= LINES_KEPT && !this.#isAddressed;
    const start = isLost ? (hasOverflowed ? 0 : Math.min(buffer.baseY, end)) : (this.#untaken?.line ?? 0);
    const taken = [...(hasOverflowed ? ['(Earlier lines were not kept.)'] : []), ...joined(buffer, start, end)];
    this.#lineCount += taken.length;
    this.#lines = [...this.#lines, ...taken].slice(-2 * LINES_KEPT);
    this.#untaken?.dispose();
    this.#untaken = this.#terminal.registerMarker(end - cursorLine);
    return this.#isAddressed ? '' : joined(buffer, end, buffer.length).join('\n').trimEnd();
  }

  #picture(): Picture {
    const {
      buffer: { active: buffer },
      rows: height,
      cols: width,
    } = this.#terminal;
    const cell = buffer.getNullCell();
    const rows: string[] = [];
    const spans: TerminalSpan[] = [];
    for (let row = 0; row < height; row++) {
      const line = buffer.getLine(buffer.baseY + row);
      let [text, lastLook] = ['', ''];
      for (let column = 0; column < width && line?.getCell(column, cell); column++) {
        if (cell.getWidth() === 0) continue;
        const shown = (!cell.isInvisible() && cell.getChars()) || ' ';
        text += shown;
        const style = cell.isAttributeDefault() ? undefined : styleOf(cell);
        const look = style ? JSON.stringify(style) : '{}';
        const span = spans.at(-1);
        if (look !== '{}' && look === lastLook && span) span.text += shown;
        else if (look !== '{}') spans.push({ row, column, index: text.length - shown.length, text: shown, ...style });
        lastLook = look;
      }
      rows.push(text.trimEnd());
    }
    return { rows, spans, cursor: { row: buffer.cursorY, column: buffer.cursorX, visible: this.#cursorIsVisible } };
  }
}

/** Lines as they were printed, before the screen's edge broke them. */
function joined(buffer: IBuffer, start: number, end: number): string[] {
  const lines: string[] = [];
  for (let at = start; at < end; at++) {
    const line = buffer.getLine(at);
    lines.push(((line?.isWrapped && lines.pop()) || '') + (line?.translateToString(true) ?? ''));
  }
  return lines.map((line) => line.trimEnd());
}
