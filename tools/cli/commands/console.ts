import { spawn } from 'node:child_process';
import type { Command } from 'commander';
import { messageOf } from '../../../core/protocol/errors.ts';
import { homeFolder } from '../../../core/protocol/home.ts';
import type { ConsoleArgs, Setup } from '../../../host/doors/console/protocol.ts';
import { newSecret } from '../../../host/doors/http/secrets.ts';
import { holdDoor, portOf } from '../../client/hold-door.ts';
import { printReply } from '../play/output.ts';
import { define, done, optionsOf, withSettings, type Flags } from './command.ts';

interface ConsoleFlags extends Flags {
  port: string;
  open: boolean;
}

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  // `start` would need a shell.
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** The link is printed too, so a machine without a browser is no error. */
function openInBrowser(link: string): void {
  const [program = 'xdg-open', ...args] = OPENERS[process.platform] ?? [];
  spawn(program, [...args, link], { detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
}

/** What a new shell needs before a command to reach this home: PowerShell on Windows, else a POSIX one. */
function homePrefix(home: string): string {
  if (home === homeFolder({})) return '';
  return process.platform === 'win32'
    ? `$env:GAMEHOST_HOME='${home.replaceAll("'", "''")}'; `
    : `GAMEHOST_HOME='${home.replaceAll("'", `'\\''`)}' `;
}

/** What `gamehost connect` prints for each client. One that it cannot set up must not keep the console shut. */
async function setupsFor(home: string): Promise<Setup[]> {
  const [{ CLIENTS }, { setUp }] = await Promise.all([
    import('../../connect/clients.ts'),
    import('../../connect/set-up.ts'),
  ]);
  return CLIENTS.flatMap(({ id, title }) => {
    try {
      const { file, snippet, next } = setUp({ client: id, games: [], home, set: {} });
      return { title, file, text: snippet, command: `${homePrefix(home)}gamehost connect ${id} --write`, next };
    } catch (error) {
      process.stderr.write(`The console has no entry for ${title}: ${messageOf(error)}\n`);
      return [];
    }
  });
}

export function addConsole(program: Command): void {
  const command = withSettings(program.command('console'))
    .description('Open a web page to watch the games, take over and play')
    .option('--port <number>', 'On 127.0.0.1; 0 takes any free port', '0')
    .option('--no-open', 'Only print the link');
  define(command, async (flags: ConsoleFlags) => {
    const options = optionsOf(flags);
    const port = portOf(flags.port, '--port');
    const args: ConsoleArgs = { port, key: newSecret(), setups: await setupsFor(homeFolder(options.env)) };
    return holdDoor('console', args, options, ({ minutes, ...where }, again) => {
      const link = String(where.link);
      const lines = [
        again ? 'The host was replaced. An open page carries on; this is a new link:' : 'The console is at:',
        `  ${link}`,
        `The link works once, within ${String(minutes)} minutes. Ctrl+C closes the console.`,
      ];
      printReply(done(lines.join('\n'), where), flags.json);
      if (flags.open && !again) openInBrowser(link);
    });
  });
}
