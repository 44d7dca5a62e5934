/** What the compiler and a confined runner agree on, so that a use of Node is refused in words that say what to do. */

export const NODE_GLOBALS = ['process', 'Buffer', 'fetch', 'WebSocket'];
/** The compiler turns `process` into a property of this, which throws when it is read. */
export const WITHHELD = '__withheld';

export const DECLARE_NODE =
  'Use ctx and gamehost/pack instead, or declare "permissions": {"node": true} in plugin.json.';

/** A library that only asks whether it runs on Node hears that it does not. Columns stay where they were. */
export function withTypeofAnswered(code: string): string {
  const asking = new RegExp(`(?<=\\btypeof )${WITHHELD}\\.\\w+\\b(?![.[(?])`, 'g');
  return code.replace(asking, (name) => 'void 0'.padEnd(name.length));
}

/** The compiled code's name in a stack. Its path will not do, since a source's name cannot hold a space. */
export const CONFINED_SOURCE = 'gamehost:pack';
