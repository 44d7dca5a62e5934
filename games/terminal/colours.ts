import type { Row, TerminalColour, TerminalScreen, TerminalSpan } from 'gamehost/pack';

const NAMES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];
/** What stands for a cell that is nothing but colour. */
const PAINTS = '#%&$=~+*';
const PLACES_LISTED = 60;

function colourName(colour: TerminalColour): string {
  if (typeof colour === 'string') return colour;
  if (colour === 8) return 'grey';
  return colour > 15 ? `colour ${colour}` : `${colour > 7 ? 'bright ' : ''}${NAMES[colour % 8]}`;
}

function lookOf({ fg, bg, inverse, bold, underline }: TerminalSpan): string {
  const words = [bold && 'bold', underline && 'underlined', inverse && 'inverse', fg !== undefined && colourName(fg)];
  return [...words, bg !== undefined && `on ${colourName(bg)}`].filter(Boolean).join(' ');
}

/** The colour behind the text, if it is not the terminal's own. */
function groundOf({ fg, bg, inverse }: TerminalSpan): string | undefined {
  if (inverse) return fg === undefined ? 'inverse' : colourName(fg);
  return bg === undefined ? undefined : colourName(bg);
}

/** The ground that covers most of the screen is its backdrop, and says nothing. */
function backdropOf({ spans, rows, columns }: TerminalScreen): string | undefined {
  const cells = new Map<string | undefined, number>();
  for (const span of spans) cells.set(groundOf(span), (cells.get(groundOf(span)) ?? 0) + span.text.length);
  return [...cells].find(([, count]) => count > (rows.length * columns) / 2)?.[0];
}

/**
 * The rows, with a mark in each blank cell whose colour is all that there is to see, as with a falling block.
 * A colour that also lies behind text is only that text's padding.
 */
export function painted(screen: TerminalScreen): { rows: string[]; legend: Row[] } {
  const backdrop = backdropOf(screen);
  const textsOn = screen.spans.filter(({ text }) => text.trim());
  const isPadding = (span: TerminalSpan) =>
    textsOn.some(
      (other) =>
        groundOf(other) === groundOf(span) &&
        Math.abs(other.row - span.row) <= 1 &&
        other.column <= span.column + span.text.length &&
        span.column <= other.column + other.text.length,
    );
  const rows = [...screen.rows];
  const marks = new Map<string, string>();
  const blanks = screen.spans.filter((span) => !span.text.trim() && ![undefined, backdrop].includes(groundOf(span)));
  for (const span of blanks.filter((blank) => !isPadding(blank))) {
    const ground = groundOf(span) ?? '';
    // By the colour where possible, so that a mark keeps its meaning from one screen to the next.
    const usual = PAINTS[NAMES.indexOf(ground.replace('bright ', '')) % 7] ?? '#';
    const mark =
      marks.get(ground) ?? Array.from(usual + PAINTS).find((each) => ![...marks.values()].includes(each)) ?? usual;
    marks.set(ground, mark);
    const row = (rows[span.row] ?? '').padEnd(span.index);
    rows[span.row] =
      row.slice(0, span.index) + mark.repeat(span.text.length) + row.slice(span.index + span.text.length);
  }
  return { rows, legend: [...marks].map(([ground, mark]) => ({ key: `${ground} blank`, text: `shown as ${mark}` })) };
}

/** Coloured texts with their places. Unless `all`: highlighted words, and texts that only their colours tell apart. */
export function colourRows(screen: TerminalScreen, all: boolean): Row[] {
  const backdrop = backdropOf(screen);
  const texts = screen.spans.filter(({ text }) => text.trim());
  const signOf = ({ text }: TerminalSpan) => text.trim().replace(/^(\D)(\s*\1)+$/u, '$1');
  const looks = new Map<string, Set<string>>();
  for (const span of texts) looks.set(signOf(span), (looks.get(signOf(span)) ?? new Set<string>()).add(lookOf(span)));
  const tells = (span: TerminalSpan) =>
    (looks.get(signOf(span))?.size ?? 0) > 1 ||
    (groundOf(span) !== backdrop && (span.inverse || /\p{L}/u.test(span.text))) ||
    // One of many equal signs that is picked out, such as a chosen piece.
    (signOf(span).length === 1 &&
      timesIn(screen.rows, signOf(span)) >
        timesIn(
          texts.map(({ text }) => text),
          signOf(span),
        ) &&
      /[\p{L}\p{So}]/u.test(span.text) &&
      !/[─-╿]/.test(span.text));
  const places = new Map<string, string[]>();
  for (const span of texts.filter((each) => all || tells(each))) {
    const place = `${span.text.trim()} at ${span.row},${span.column + span.text.search(/\S/)}`;
    places.set(lookOf(span), [...(places.get(lookOf(span)) ?? []), place]);
  }
  return [...places].map(([key, list]) => ({
    key,
    text:
      list.slice(0, PLACES_LISTED).join('; ') +
      (list.length > PLACES_LISTED ? `; ${list.length - PLACES_LISTED} more` : ''),
    data: list,
  }));
}

function timesIn(texts: string[], sign: string): number {
  return texts.join('').split(sign).length - 1;
}
