/** What a link of the type `terminal` takes and gives. Rows and columns count from 0. */

/** The `options` of `link.open`. */
export interface TerminalOptions {
  /** Default 80. */
  columns?: number;
  /** Default 24. */
  rows?: number;
  /** Where the system cannot say that the program waits for a key, this much silence does. Default 200. */
  quietMs?: number;
  /** For a real-time game: the program is suspended between requests. Not on Windows. */
  hold?: boolean;
  /** A fresh working folder for each run, removed afterwards. `{folder}` in `command` and `env` is its path. */
  folder?: {
    /** Full paths of files to copy into it. One that does not exist is passed over. */
    copy?: string[];
    /** Names of empty files to make; a name that ends in `/` is a folder. */
    create?: string[];
    /** Names of text files to return in `exit.files`. */
    collect?: string[];
  };
}

export type TerminalRequest =
  /** The screen as it is. After the look that shows `exit`, the link closes and the game is over. */
  | { look: true }
  /** Ends the program, and starts it again. */
  | { restart: true }
  | {
      /** Text, in which `<Enter>`, `<Up>`, `<C-c>` and the like name keys. It may be empty. */
      keys: string;
      /** Each is typed only if the screen then shows the text `on`. The first miss ends the list. */
      answers?: { on: string; keys: string }[];
      /** No further key is typed once the screen shows one of these texts. */
      stopAt?: string[];
      /** Lets this much time pass afterwards. Default 0, or 50 with `hold`. */
      ms?: number;
    };

/** A palette number (0 to 7 are black, red, green, yellow, blue, magenta, cyan, white; 8 to 15 bright), or `#rrggbb`. */
export type TerminalColour = number | string;

/** Neighbouring cells of one row that look alike. */
export interface TerminalSpan {
  row: number;
  column: number;
  /** Where it begins in the row's string, which differs from `column` after a wide character. */
  index: number;
  text: string;
  fg?: TerminalColour;
  bg?: TerminalColour;
  inverse?: true;
  bold?: true;
  underline?: true;
}

/** The reply to every request. */
export interface TerminalScreen {
  /** Every row, without the spaces at its end. */
  rows: string[];
  columns: number;
  /** Every cell that is not plain. */
  spans: TerminalSpan[];
  cursor: { row: number; column: number; visible: boolean };
  /** The program draws on the screen, rather than printing line after line. */
  fullScreen: boolean;
  /** The finished lines that were printed since the last keys, also those that have scrolled away. */
  lines: string[];
  /** How many lines this run has printed, to tell which of `lines` are new. */
  lineCount: number;
  /** Unless `fullScreen`: the unfinished line, such as a prompt. */
  prompt: string;
  /** False while a program that never came to rest is still drawing or working. */
  atRest: boolean;
  /** Differs for each start of the program. */
  run: string;
  /** How many requests have typed something in this run. */
  inputs: number;
  /** For `keys`: how many were typed, how many were not, and how many of `answers` were given. */
  typed?: { keys: number; left: number; answers: number; stoppedAt?: string };
  exit?: { code: number | null; signal: string | null; files?: Record<string, string> };
  error?: undefined;
}

export type TerminalReply = TerminalScreen | { error: { code: string; message: string } };
