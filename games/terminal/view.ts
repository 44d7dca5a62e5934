import { section, terminalLook, type Row, type TerminalScreen, type View } from 'gamehost/pack';
import { colourRows, painted } from './colours.ts';
import type { Call, Settings } from './plugin.js';

export function showsRows(screen: TerminalScreen, { layout }: Settings): boolean {
  return layout === 'auto' ? screen.fullScreen : layout === 'screen';
}

export function view(screen: TerminalScreen, settings: Settings): View<Call['action']> {
  const { cursor, exit, prompt, atRest } = screen;
  const hasColour = settings.colours !== 'none';
  const { rows, legend } = hasColour ? painted(screen) : { rows: screen.rows, legend: [] };
  const colours = [...legend, ...(hasColour ? colourRows(screen, settings.colours === 'all') : [])];
  // A space makes up for a shorter number, so that the columns line up.
  const numbered: Row[] = rows.flatMap((data, row) =>
    data ? [{ key: String(row), text: row < 10 ? ` ${data}` : data, data }] : [],
  );
  const isDrawn = showsRows(screen, settings);
  return {
    status: exit ? 'over' : 'turn',
    // Not the screen, or no action would ever be in time for a game that moves by itself.
    basis: [screen.run, screen.inputs],
    sections: {
      screen: isDrawn ? { rows: numbered } : { rows: numbered, summary: 'the last lines' },
      colours: colours.length > 0 ? { rows: colours } : undefined,
      terminal: section({
        cursor: isDrawn && cursor.visible && !exit ? `${cursor.row},${cursor.column}` : undefined,
        prompt: (!isDrawn && prompt) || undefined,
        moving: atRest ? undefined : 'The game is still drawing or working.',
        text: { data: screen.rows.join('\n').trimEnd() },
        look: { data: terminalLook(screen) },
        output: { data: [...screen.lines, prompt].join('\n').trimEnd() },
      }),
    },
    legal: [
      ...(exit ? [] : ([{ action: 'keys' }, { action: 'advance', basis: null }] as const)),
      { action: 'restart', basis: null },
    ],
    match: { id: screen.run },
  };
}
