import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { callText } from '../../core/play/journal.ts';
import { fault } from '../../core/protocol/errors.ts';
import type { ReplyBody } from '../../core/protocol/reply.ts';
import { BUILD } from '../../core/protocol/wire.ts';
import { idsIn, listPack, scanPackFolders } from '../../host/packs/catalogue.ts';
import { CLI_FILE } from '../../host/paths.ts';
import { Channel } from '../client/channel.ts';
import type { Result } from './commands/command.ts';
import { stopHost } from './commands/stop.ts';

const MAX_DECISIONS = 2_000;

/** A bundled pack that holds its game, and so needs nothing set up. */
function embeddedGame(home: string): string {
  const folders = scanPackFolders(home);
  const found = idsIn(folders).find((id) => {
    const manifest = listPack(home, id, folders, true)?.pack?.manifest;
    return manifest && !manifest.links;
  });
  if (!found)
    throw fault('UNKNOWN_GAME', 'No bundled pack holds its own game; gamehost games says which packs are refused.');
  return found;
}

/** Plays a match as an agent would, choosing at random among the plainest forms of the first legal action. */
export async function demo(named: string | undefined, quiet = false): Promise<Result> {
  const home = mkdtempSync(join(tmpdir(), 'gamehost-demo-'));
  const agent = new Client({ name: 'demo', version: BUILD.version });
  // The agent reads text; this second client reads the same state as JSON, to choose for it.
  const chooser = new Channel(home, { door: 'script', json: true });
  try {
    const game = named ?? embeddedGame(home);
    await agent.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [CLI_FILE, 'mcp', game],
        env: { GAMEHOST_HOME: home },
      }),
    );
    const call = async (name: string, args: Record<string, unknown>, shown: string) => {
      const { content } = await agent.callTool({ name, arguments: args });
      if (!quiet) process.stdout.write(`\n> ${shown}\n${(content as { text: string }[])[0]?.text}\n`);
    };
    await call('observe', {}, 'observe');
    for (let decisions = 0; decisions < MAX_DECISIONS; decisions++) {
      const { body } = await chooser.call('observe', { game });
      if (body.over)
        return { body: { ok: true, game, over: true, decisions, view: body.view }, text: closingText(decisions) };
      const choice = choose(body);
      await call('act', choice, `act ${callText(choice)}`);
    }
    throw fault('INTERNAL', `The match did not end within ${MAX_DECISIONS} decisions.`);
  } finally {
    await Promise.all([agent.close(), chooser.close()]);
    await stopHost(home);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

function choose({ legal = [], code = 'NOT_LEGAL', message = 'The game offers no action.' }: ReplyBody) {
  const size = ({ args }: (typeof legal)[number]) => Object.keys(args).length;
  const [first] = legal;
  const plain = legal.filter((entry) => entry.action === first?.action && size(entry) === size(first));
  const choice = plain[Math.floor(Math.random() * plain.length)];
  if (!choice) throw Object.assign(fault('NOT_LEGAL', message), { code });
  return choice;
}

function closingText(decisions: number): string {
  const entry = { mcpServers: { gamehost: { command: process.execPath, args: [CLI_FILE, 'mcp'] } } };
  return [
    `\nThe match is over after ${decisions} decisions, chosen at random. An agent can do better. To connect one:`,
    `\n  node "${CLI_FILE}" connect claude-code --write`,
    '\nor claude-desktop, codex, cursor, vscode, gemini, dsh. For any other MCP client:\n',
    JSON.stringify(entry, null, 2),
  ].join('\n');
}
