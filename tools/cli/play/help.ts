import type { OperationArgs, OperationName } from '../../../core/protocol/operations.ts';
import { flagsOf, usageOf, type PlayCommand } from './arguments.ts';

/** Help for a person. The operations' own descriptions are for models, where every byte counts. */

interface Help<Flag extends string = string> {
  about: string;
  example: string;
  flags: Record<Flag, string>;
  more?: string;
}

type OwnFlag<Name extends OperationName> = Exclude<keyof OperationArgs<Name>, 'game' | 'steps'> & string;

export const HELP: { [Name in OperationName]: Help<OwnFlag<Name>> } & { mcp: Help } = {
  mcp: { about: 'Serve MCP on stdio, for all games or the ones named', example: 'GAME', flags: {} },
  games: { about: 'List the games, and say whether each can be played', example: '--json', flags: {} },
  observe: {
    about: 'Show the game and the legal actions',
    example: 'GAME --as me',
    flags: {
      since: 'Show only what has changed since this revision',
      section: 'Show one section in full',
      screenshot: 'Also save a picture of the game',
    },
  },
  act: {
    about: 'Take an action, or several in order, and show what changed',
    example: 'GAME take count=2 --as me',
    flags: {
      action: "The action's name",
      args: 'Its arguments, as a JSON object',
      rev: 'The revision that you decided from; default the last that you were shown',
      id: 'A name for this call. Repeating it gives the outcome without acting again',
      blind: 'Act even on a state that you have not been shown',
    },
  },
  wait: {
    about: 'Wait for a decision, a condition or a running action',
    example: 'GAME "player.hp < 10" --timeout 60',
    flags: {
      until: 'A condition in CEL over section.key; default until a decision is due',
      timeout: 'How many seconds to wait; default 40',
    },
  },
  guide: {
    about: "Read or search a game's rules",
    example: 'GAME --query "how to win"',
    flags: {
      page: "A page, or an action's name for its arguments; default the contents",
      query: 'Words to search for',
    },
  },
  flow: {
    about: 'List, run or save flows, which are stored procedures and play tests',
    example: 'GAME run opening --junit report.xml',
    flags: {
      op: 'What to do; default list',
      name: "The flow's name",
      args: "The flow's arguments, as a JSON object",
      match: 'With save: the number of the match; default the last',
      from: 'With save: take the actions from this id or number on, in place of a match',
    },
    more: `OP is one of these:
  list                 Show which flows can run now
  run NAME             Run a flow
  save NAME            Save what was played as a flow
  import FILE [NAME]   Read another tool's flows or trace`,
  },
  control: {
    about: "Manage a seat's lease, halt, notes, checkpoints and game",
    example: 'GAME note "save gold for the shop" --as me',
    flags: { op: 'What to do; default status', text: 'The text that OP takes' },
    more: `OP is one of these:
  status               Show who plays the seat, and whether it is halted
  acquire, release     Take or give back the lease, which is the right to act
  stop                 Stop your running action or flow
  resolve [TEXT]       Lift a halt once you have observed, and say what you saw
  note [TEXT]          Keep your plan for this match, or read it
  lesson TEXT          Keep something for all later matches
  forget NUMBER        Delete a lesson
  launch, close        Start the game, or close the seat and a launched game
  reset                Put a damaged saved game aside
  checkpoint NAME      Keep the present moment
  restore NAME         Go back to it; this needs allow=cheat`,
  },
  review: {
    about: "Look back at a match, list the matches, or look up one action's outcome",
    example: 'GAME --match 3 --step 12',
    flags: {
      match: "A match's number, or all for the list; default the present match",
      from: 'The first step or match to show',
      step: 'Show the view that this step was decided from',
      id: "An action's id or number",
    },
  },
};

export function helpFor(command: PlayCommand): string {
  const { about, example, flags, more }: Help = HELP[command];
  const options = Object.entries(flagsOf(command))
    .filter(([name]) => name !== 'game')
    .map(([name, { value = '', help = flags[name] }]) => `  ${`--${name} ${value}`.padEnd(20)} ${help}`);
  return [
    `Usage: gamehost ${command} ${usageOf(command)}`.trimEnd(),
    about,
    more,
    `Options:\n${options.join('\n')}`,
    `Example: gamehost ${command} ${example}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
