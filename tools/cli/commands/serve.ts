import type { Command } from 'commander';
import { fault } from '../../../core/protocol/errors.ts';
import { homeFolder } from '../../../core/protocol/home.ts';
import type { ServeArgs } from '../../../host/doors/http/door.ts';
import { holdDoor, portOf } from '../../client/hold-door.ts';
import { printReply } from '../play/output.ts';
import { define, done, optionsOf, withSettings, type Flags } from './command.ts';

interface ServeFlags extends Flags {
  host?: string;
  port?: string;
  idleSeconds?: string;
  allowHost?: string[];
}

const IDLE_SECONDS = '1800';
const LOOPBACK = /^(localhost|127\.[\d.]+|::1)$/;

function secondsOf(text: string, where: string): number {
  if (!/^\d+(\.\d+)?$/.test(text))
    throw fault('USAGE', `${where} is a number of seconds, not ${JSON.stringify(text)}.`);
  return Number(text);
}

function hostName(text: string): string {
  if (!/^[\w.-]+$/.test(text))
    throw fault('USAGE', `--allow-host takes a name without scheme or port, not ${JSON.stringify(text)}.`);
  return text;
}

export function addServe(program: Command): void {
  const command = withSettings(program.command('serve'))
    .description('Serve MCP and a JSON API over HTTP, to clients with a token')
    .option('--host <address>', 'Where to listen (or MCP_HTTP_HOST; default 127.0.0.1)')
    .option('--port <number>', 'Or MCP_HTTP_PORT; default 17650, and 0 takes any free port')
    .option('--allow-host <name...>', 'Names under which a proxy or the network reaches this server')
    .option('--idle-seconds <number>', 'Close a session after this long (or MCP_HTTP_IDLE_SECONDS; default 1800)');
  define(command, async (flags: ServeFlags) => {
    const { DEFAULT_HOST, DEFAULT_PORT, tokenNames } = await import('../../../host/doors/http/tokens.ts');
    const options = optionsOf(flags);
    const { env } = options;
    const port = flags.port || env.MCP_HTTP_PORT?.trim() || String(DEFAULT_PORT);
    const idle = flags.idleSeconds || env.MCP_HTTP_IDLE_SECONDS?.trim() || IDLE_SECONDS;
    const args: ServeArgs = {
      host: (flags.host || env.MCP_HTTP_HOST?.trim() || DEFAULT_HOST).replace(/^\[(.+)\]$/, '$1'),
      port: portOf(port, flags.port ? '--port' : 'MCP_HTTP_PORT'),
      idleSeconds: secondsOf(idle, flags.idleSeconds ? '--idle-seconds' : 'MCP_HTTP_IDLE_SECONDS'),
      allowHosts: (flags.allowHost ?? []).map(hostName),
    };
    const hasClients = Boolean(env.MCP_HTTP_USER) || tokenNames(homeFolder(env)).length > 0;
    const advice = [
      !hasClients && 'No client has a token yet. In another terminal: gamehost token issue NAME',
      !LOOPBACK.test(args.host) && 'This is plain HTTP: on a network that you do not trust, put a TLS proxy in front.',
      'Ctrl+C stops serving.',
    ].filter(Boolean);
    return holdDoor('serve', args, options, (body, again) => {
      const url = String(body.url);
      const lines = again
        ? [`The host was replaced. Serving again at ${url}`]
        : [`MCP:      ${url}/mcp`, `JSON API: ${url}/api`, ...advice];
      printReply(done(lines.join('\n'), { url, port: body.port }), flags.json);
    });
  });
}
