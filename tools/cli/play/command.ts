import { mkdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Screenshot } from '../../../core/pack/index.ts';
import { fault, messageOf } from '../../../core/protocol/errors.ts';
import { homeFolder } from '../../../core/protocol/home.ts';
import { failure, plainReply } from '../../../core/protocol/reply.ts';
import type { Answer } from '../../../core/protocol/wire.ts';
import { printable } from '../../../core/util/text.ts';
import { writeUserFile } from '../../../host/storage/files.ts';
import {
  JUNIT_REPORT,
  PICTURE,
  refuseOtherFile,
  TRACE,
  TRACE_FILE,
  writeOutput,
} from '../../../host/storage/outputs.ts';
import { Channel } from '../../client/channel.ts';
import { clientOptions, terminalName } from '../../client/options.ts';
import { argumentsOf, parseCommand, type PlayCommand } from './arguments.ts';
import { writeJunit } from './flow.ts';
import { exitIfAllIsWritten, printProgress, printReply } from './output.ts';
import { relay } from './relay.ts';
import { addStepLine } from './step-line.ts';

/** The eight operations and `mcp`, which agents start again and again, so they load almost nothing. */
export async function playCommand(command: PlayCommand, words: string[]): Promise<void> {
  const { flags, positionals } = parseCommand(command, words);
  if (flags.help) return (await import('../commands/program.ts')).run([command, '--help']);
  if (flags.trace) prepareTrace(flags.trace);
  if (command === 'mcp') {
    const { tools } = flags;
    if (tools !== undefined && tools !== 'compact' && tools !== 'full')
      throw fault('USAGE', '--tools is compact or full.');
    const options = clientOptions(flags, positionals);
    return relay(homeFolder(options.env), { ...options, door: 'mcp', tools });
  }

  const args = await argumentsOf(command, flags, positionals);
  if (typeof flags.junit === 'string') refuseOtherFile(flags.junit, JUNIT_REPORT);
  if (typeof flags.out === 'string') refuseOtherFile(flags.out, PICTURE);
  const options = clientOptions(flags, typeof args.game === 'string' ? [args.game] : []);
  const home = homeFolder(options.env);
  const channel = new Channel(home, { ...options, door: 'shell', name: options.name ?? terminalName() });
  try {
    const answer: Omit<Answer, 'id'> = await channel
      .call(command, args, { progress: (text) => printProgress(printable(text)) })
      .catch((error: unknown) => plainReply(failure(error)));
    if (answer.image) {
      const path = saveScreenshot(answer.image, typeof flags.out === 'string' ? flags.out : undefined, home);
      answer.body.screenshot = path;
      answer.text += `\nscreenshot: ${path}`;
    }
    if (typeof flags.steps === 'string') await addStepLine(answer, flags.steps);
    printReply(answer, flags.json);
    if (typeof flags.junit === 'string') writeJunit(flags.junit, args, answer);
    exitIfAllIsWritten();
  } finally {
    await channel.close();
  }
}

/** Refuses a folder that cannot be made before anything is played. */
function prepareTrace(dir: string): void {
  try {
    mkdirSync(dir, { recursive: true });
  } catch (error) {
    throw fault('BAD_FILE', `--trace needs a folder: ${messageOf(error)}`);
  }
  const file = join(dir, TRACE_FILE);
  if (statSync(file, { throwIfNoEntry: false })?.isFile()) refuseOtherFile(file, TRACE);
}

function saveScreenshot({ mimeType, base64 }: Screenshot, out: string | undefined, home: string): string {
  const bytes = Buffer.from(base64, 'base64');
  const path = out === undefined ? join(home, `screenshot.${mimeType === 'image/jpeg' ? 'jpg' : 'png'}`) : resolve(out);
  if (out === undefined) writeUserFile(path, bytes, { shared: false });
  else writeOutput(path, bytes, PICTURE);
  return path;
}
