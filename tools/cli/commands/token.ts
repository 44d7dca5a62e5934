import type { Command } from 'commander';
import { fault, messageOf } from '../../../core/protocol/errors.ts';
import { homeFolder } from '../../../core/protocol/home.ts';
import { parseSeat } from '../../../core/protocol/seat-name.ts';
import { noSuch } from '../../../core/util/suggest.ts';
import type { TokenLimits } from '../../../host/doors/http/tokens.ts';
import { define, done, type Flags, type Result } from './command.ts';

interface LimitFlags extends Flags {
  watchOnly?: boolean;
  game?: string[];
}

const tokens = () => import('../../../host/doors/http/tokens.ts');

function withLimits(command: Command): Command {
  const addGames = (ids: string, before: string[] = []) => [...before, ...ids.split(',')];
  return command
    .option('--watch-only', 'The client may look, and nothing else')
    .option('--game <id>', 'The client may use only this game or seat; repeat it for more', addGames);
}

/** A misspelt game would make a token that is good for nothing. */
async function limitsOf({ watchOnly, game: games = [] }: LimitFlags): Promise<TokenLimits> {
  const { idsIn, scanPackFolders } = await import('../../../host/packs/catalogue.ts');
  const ids = idsIn(scanPackFolders(homeFolder()));
  const unknown = games.find((id) => !ids.includes(parseSeat(id)?.packId ?? ''));
  if (unknown !== undefined) throw fault('USAGE', noSuch('game', unknown, ids));
  return { watchOnly, games };
}

function limitsText({ watchOnly, games }: TokenLimits): string {
  return `${watchOnly ? 'watches' : 'plays'} ${games?.length ? games.join(', ') : 'all games'}`;
}

/** Only the token goes to stdout, so that a script can capture it. */
function showOnce(name: string, token: string, { json }: Flags): Result {
  if (!json) process.stderr.write(`The token of ${name}. It is shown only this once:\n`);
  return { body: { ok: true, name, token }, text: token };
}

async function list(): Promise<Result> {
  const { readRecord, tokenNames } = await tokens();
  const clients = tokenNames(homeFolder()).map((name) => {
    try {
      const { issued, watchOnly = false, games } = readRecord(homeFolder(), name) ?? {};
      return { name, issued, watchOnly, games };
    } catch (error) {
      return { name, problem: messageOf(error) };
    }
  });
  const lines = clients.map(
    ({ name, problem, issued, ...limits }) =>
      `${name}: ${problem ? `refused. ${problem}` : `${limitsText(limits)}, issued ${issued}`}`,
  );
  return { body: { ok: true, clients }, text: lines.join('\n') || 'No client has a token.' };
}

export function addToken(program: Command): void {
  const token = program.command('token').description('Issue, list, limit, rotate or revoke the tokens for serve');
  const sub = (usage: string, description: string) => token.command(usage).description(description);
  define(withLimits(sub('issue <name>', 'Make a token for a new client')), async (name: string, flags: LimitFlags) =>
    showOnce(name, (await tokens()).issueToken(homeFolder(), name, await limitsOf(flags)), flags),
  );
  define(token.command('list', { isDefault: true }).description('The clients and their limits'), list);
  define(withLimits(sub('limit <name>', "Replace a client's limits")), async (name: string, flags: LimitFlags) => {
    const limits = await limitsOf(flags);
    (await tokens()).limitToken(homeFolder(), name, limits);
    return done(`${name} now ${limitsText(limits)}.`);
  });
  define(sub('rotate <name>', 'Replace a token and keep its limits'), async (name: string, flags: Flags) =>
    showOnce(name, (await tokens()).rotateToken(homeFolder(), name), flags),
  );
  define(sub('revoke <name>', 'Shut a client out'), async (name: string) => {
    (await tokens()).revokeToken(homeFolder(), name);
    return done(`The token of ${name} no longer works.`);
  });
}
