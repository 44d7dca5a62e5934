import { parseArgs } from 'node:util';
import { fault, messageOf } from '../../../core/protocol/errors.ts';
import { OPERATIONS, type OperationName } from '../../../core/protocol/operations.ts';
import { isObject, type JsonObject } from '../../../core/util/json.ts';
import { CLIENT_FLAGS, keyAndValue, readUserFile, type ClientFlags } from '../../client/options.ts';
import { withPaths } from './flow.ts';

export type PlayCommand = OperationName | 'mcp';

interface Flag {
  type: 'string' | 'boolean';
  multiple?: boolean;
  short?: string;
  value?: string;
  help?: string;
}

/** The arguments that may be given by position after the game. `key=value` pairs after them make up `args`. */
const POSITIONS: Record<OperationName, string[]> = {
  games: [],
  observe: [],
  act: ['action'],
  wait: ['until'],
  guide: ['page'],
  flow: ['op', 'name'],
  control: ['op', 'text'],
  review: ['id'],
};

/** Flags that the shell has beyond an operation's own arguments, or reads in its own way. */
const SHELL_FLAGS: Partial<Record<PlayCommand, Record<string, Flag>>> = {
  observe: { out: { type: 'string', value: 'FILE', help: 'Save the picture in this file; implies --screenshot' } },
  act: {
    steps: {
      type: 'string',
      value: 'FILE',
      help: 'A file with a JSON list of steps, or {"steps": [...]}; - reads stdin',
    },
  },
  flow: {
    file: {
      type: 'string',
      value: 'FILE',
      help: 'A flow file of your own, to run or to save into; or give it as NAME',
    },
    junit: { type: 'string', value: 'FILE', help: 'With run: write a JUnit report' },
    dir: { type: 'string', value: 'DIR', help: 'With import: put the flows here, not in the home' },
  },
  mcp: {
    tools: {
      type: 'string',
      value: 'compact|full',
      help: 'compact gives the eight fixed tools, and full adds one for each action',
    },
  },
};

/** Any other empty flag counts as left out. An empty text clears a note; the files decide what may be played, and where. */
const MEANT_WHEN_EMPTY = ['text', 'replay', 'env-file'];

export type Flags = ClientFlags & Record<string, string | boolean | string[] | undefined>;

export function flagsOf(command: PlayCommand): Record<string, Flag> {
  const properties: Record<string, { type: string }> = command === 'mcp' ? {} : OPERATIONS[command].properties;
  const own = Object.entries(properties).map(([name, { type }]): [string, Flag] => [
    name,
    type === 'boolean' ? { type } : { type: 'string', value: name.toUpperCase() },
  ]);
  return {
    ...Object.fromEntries(own),
    ...SHELL_FLAGS[command],
    ...CLIENT_FLAGS,
    help: { type: 'boolean', short: 'h', help: 'Show this help' },
  };
}

export function usageOf(command: PlayCommand): string {
  if (command === 'mcp') return '[GAME...]';
  const takesPairs = 'args' in OPERATIONS[command].properties;
  return [
    command !== 'games' && 'GAME',
    ...POSITIONS[command].map((name) => `[${name.toUpperCase()}]`),
    takesPairs && '[key=value... | JSON]',
  ]
    .filter(Boolean)
    .join(' ');
}

export function parseCommand(command: PlayCommand, words: string[]): { flags: Flags; positionals: string[] } {
  try {
    const { values, positionals } = parseArgs({ args: words, options: flagsOf(command), allowPositionals: true });
    const given = Object.entries(values).filter(([name, value]) => value !== '' || MEANT_WHEN_EMPTY.includes(name));
    return { flags: Object.fromEntries(given) as Flags, positionals };
  } catch (error) {
    throw fault('USAGE', `${messageOf(error).split(/\. (?=[A-Z])/)[0]}. See gamehost ${command} --help.`);
  }
}

/** An operation's arguments as typed. Values stay text; the host repairs them by schema. */
export async function argumentsOf(op: OperationName, flags: Flags, positionals: string[]): Promise<JsonObject> {
  const { properties } = OPERATIONS[op];
  const args: JsonObject = Object.fromEntries(Object.keys(properties).map((name) => [name, flags[name]]));
  const rest = [...positionals];
  const isPair = (word = '') => 'args' in properties && /^(\{|[\w.-]+=)/.test(word.trimStart());
  for (const name of 'game' in properties ? ['game', ...POSITIONS[op]] : []) {
    if (op === 'flow' && name === 'name' && args.op === 'import') args.source = rest.shift();
    if (args[name] === undefined && !isPair(rest[0])) args[name] = rest.shift();
  }
  if (rest.length > 0) {
    // Beside --set, a stray word may be the rest of a password.
    if (!('args' in properties))
      throw fault(
        'USAGE',
        `gamehost ${op} ${usageOf(op)} has no place for ${flags.set ? 'one of the words' : JSON.stringify(rest[0])}; quote text that has spaces.`,
      );
    args.args = await pairsOf(rest);
  }
  if (flags.out) args.screenshot = true;
  if (typeof flags.steps === 'string') args.steps = await stepsIn(flags.steps);
  return op === 'flow' ? withPaths(args, flags) : args;
}

async function parse(name: string, bytes: Buffer): Promise<unknown> {
  return (await import('../../../core/schema/documents.ts')).parseDocument(name, bytes);
}

/** PowerShell and cmd.exe take the quotes out of an argument, and may then split it at its spaces. */
async function parseTyped(name: string, text: string, instead: string): Promise<unknown> {
  try {
    return await parse(name, Buffer.from(text));
  } catch (error) {
    if (/"\s*:/.test(text) || !text.includes(':')) throw error;
    throw fault(
      'USAGE',
      `The JSON of ${name} has no double quotes around its keys; PowerShell and cmd.exe remove them. ${instead}`,
    );
  }
}

async function pairsOf(words: string[]): Promise<unknown> {
  const [first = ''] = words;
  if (first.trimStart().startsWith('{') && (words.length === 1 || /^\s*\{[^"=]*:/.test(first)))
    return parseTyped('the arguments', first, 'Write each argument as key=value instead.');
  const pairs = words.map((word) => keyAndValue(word, 'An argument'));
  const twice = pairs.find(([key], index) => pairs.findIndex(([other]) => other === key) < index);
  if (twice) throw fault('USAGE', `${twice[0]} is given twice.`);
  return Object.fromEntries(pairs);
}

async function stepsIn(file: string): Promise<unknown> {
  const inline = /^\s*[[{]/.test(file);
  const document = await (inline
    ? parseTyped('--steps', file, 'Put the steps in a file, and name that instead.')
    : parse(file, readUserFile(file)));
  const steps = isObject(document) ? document.steps : document;
  if (!Array.isArray(steps)) throw fault('BAD_FILE', `${file} must hold a list of steps, or {"steps": [...]}.`);
  return steps;
}
