import type { Command } from 'commander';
import { fault, NEXT_STEP } from '../../../core/protocol/errors.ts';
import { homeFolder } from '../../../core/protocol/home.ts';
import { failure, plainReply, type Reply } from '../../../core/protocol/reply.ts';
import { URGENT_OPS, type ClientOptions, type Hello } from '../../../core/protocol/wire.ts';
import { own } from '../../../core/util/json.ts';
import { Channel } from '../../client/channel.ts';
import { dial } from '../../client/dial.ts';
import { CLIENT_FLAGS, clientOptions, type ClientFlags } from '../../client/options.ts';
import { reachHost } from '../../client/reach.ts';
import { printProgress, printReply } from '../play/output.ts';

/** What the commands in this folder share. Each file adds one command to the program. */

export type Result = Pick<Reply, 'body' | 'text'>;

export interface Flags extends Omit<ClientFlags, 'env-file'> {
  envFile?: string[];
  yes?: boolean;
}

export const ASKS_FIRST = ['--yes', 'Do not ask first'] as const;

/** Gives a command `--json` and its action, and prints what the action returns. */
export function define<Args extends unknown[]>(
  command: Command,
  action: (...args: Args) => Promise<Result | void> | Result,
): void {
  command.option('--json', CLIENT_FLAGS.json.help).action(async (...args) => {
    const result = await (async () => action(...(args as Args)))().catch((error: unknown) =>
      plainReply(failure(error)),
    );
    if (result) printReply(forThePerson(result), command.opts<Flags>().json);
  });
}

/** These commands are the person's own, so they do not tell their reader to ask the person. */
function forThePerson({ body, text }: Result): Result {
  const advice = own<string>(NEXT_STEP, body.code ?? '');
  if (!advice?.startsWith('Ask the person')) return { body, text };
  return { body: { ...body, message: body.message?.replace(` ${advice}`, '') }, text: text.replace(` ${advice}`, '') };
}

export function withSettings(command: Command): Command {
  const collect = (value: string, earlier: string[] = []) => [...earlier, value];
  return command
    .option('--set <key=value>', CLIENT_FLAGS.set.help, collect)
    .option('--env-file <file>', CLIENT_FLAGS['env-file'].help, collect);
}

export function optionsOf({ envFile, ...flags }: Flags, games: string[] = []): ReturnType<typeof clientOptions> {
  return clientOptions({ ...flags, 'env-file': envFile }, games);
}

export function done(message: string, fields: object = {}): Result {
  return { body: { ok: true, message, ...fields }, text: message };
}

/** One call to the home's host, with the owner's rights. */
export async function callHost(op: string, args: object, options: ClientOptions = {}): Promise<Result> {
  const home = homeFolder(options.env);
  const hello: Hello = { ...options, door: 'shell' };
  const channel = new Channel(home, hello, () => reachHost(home, hello, URGENT_OPS.includes(op)));
  try {
    return await channel.call(op, args, { progress: printProgress });
  } finally {
    await channel.close();
  }
}

/** As `callHost`, but starts and replaces no host. Undefined if none is running. */
export async function callRunningHost(
  op: string,
  args: object,
  options: ClientOptions = {},
): Promise<Result | undefined> {
  const home = homeFolder(options.env);
  const wire = await dial(home);
  if (!wire) return undefined;
  const hello: Hello = { ...options, door: 'shell' };
  wire.send(hello);
  const channel = new Channel(home, hello, async () => wire);
  return channel.call(op, args).finally(() => channel.close());
}

/** Throws unless the person agrees. With no terminal there is no person to ask. */
export async function confirm(question: string, { yes }: Flags): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY)
    throw fault(
      'NOT_ALLOWED',
      `${question}\nThis needs a person's answer in a terminal; their own scripts pass --yes.`,
    );
  const prompts = await import('@clack/prompts');
  const answer = await prompts.confirm({ message: question, initialValue: false, output: process.stderr });
  if (answer !== true) throw fault('NOT_ALLOWED', 'Nothing was changed.');
}
