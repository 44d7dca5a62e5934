import { Option, type Command } from 'commander';
import { denialVariable } from '../../../core/packaging/denial-keys.ts';
import { fault } from '../../../core/protocol/errors.ts';
import { homeFolder } from '../../../core/protocol/home.ts';
import { CLIENTS } from '../../connect/clients.ts';
import type { SetUp, Wishes } from '../../connect/set-up.ts';
import { define, optionsOf, withSettings, type Flags } from './command.ts';

type ConnectFlags = Flags & Omit<Wishes, 'client' | 'games' | 'home' | 'set'>;

export function addConnect(program: Command): void {
  const command = withSettings(program.command('connect'))
    .description("Print an MCP client's entry for gamehost, or write it into the client's file")
    .argument('<client>', CLIENTS.map(({ id }) => id).join(', '))
    .argument('[games...]', 'Only these games, with a tool for each action')
    .option('--write', "Merge the entry into the client's file, and keep a backup in the home")
    .option('--scope <user|project>', "Which of the client's files")
    .option('--file <path>', 'Another file than the usual one')
    .option('--name <name>', "The entry's name (default: gamehost)")
    .addOption(
      new Option('--tools <set>', 'The eight fixed tools, or also one per action').choices(['compact', 'full']),
    )
    .option('--http', 'Through gamehost serve, with a token')
    .option('--url <url>', 'Where the client reaches gamehost serve; implies --http')
    .option('--as <name>', "Whose token it is (default: the client's id)")
    .option('--watch-only', 'The token may look but not act')
    .option('--rotate', 'Replace the token that this client has')
    .option('--token-env <variable>', 'Issue no token: the client has one in this variable');
  define(command, async (client: string, games: string[], flags: ConnectFlags) => {
    const { setUp } = await import('../../connect/set-up.ts');
    const { env, set = {} } = optionsOf(flags, games);
    const made = setUp({ ...flags, client, games, set, home: homeFolder(env) });
    const body = { ok: true, ...made };
    if (flags.write) return { body, text: [outcomeOf(made), ...made.next].join('\n') };
    // The entry alone goes to stdout, so that it can be piped.
    if (!flags.json)
      process.stderr.write([`This goes into ${made.file}; --write puts it there.`, ...made.next, '\n'].join('\n'));
    return { body, text: made.snippet };
  });
  addBridge(program);
}

function outcomeOf({ name, file, changed, backup }: SetUp): string {
  if (!changed) return `${file} has this entry already.`;
  return `Wrote the entry ${name} to ${file}.${backup ? ` The file as it was is in ${backup}.` : ''}`;
}

/** Only entries made by `connect` run this. */
function addBridge(program: Command): void {
  define(program.command('bridge <url>', { hidden: true }), async (url: string) => {
    const [{ bridge }, { TOKEN_VARIABLE }] = await Promise.all([
      import('../../connect/bridge.ts'),
      import('../../connect/entry.ts'),
    ]);
    const token = process.env[TOKEN_VARIABLE];
    if (!token || !URL.canParse(url)) throw fault('USAGE', `bridge takes a URL, and a token in ${TOKEN_VARIABLE}.`);
    const denial = Object.keys(process.env).find(
      (name) => process.env[name] && denialVariable(name)?.isForeign === false,
    );
    if (denial) throw fault('USAGE', `${denial} cannot hold over HTTP. Move it to config.json or to gamehost serve.`);
    await bridge(new URL(url), token);
  });
}
