import { writeSync } from 'node:fs';
import { exitCodeOf, failure, plainReply, type Reply } from '../../../core/protocol/reply.ts';
import { jsonText, oneLine, printable } from '../../../core/util/text.ts';

/** Prints a reply and sets the exit code. Text goes to stdout whatever the outcome, since a refusal carries a view. */
export function printReply({ body, text }: Pick<Reply, 'body' | 'text'>, json: boolean | undefined): void {
  const out = json ? jsonText(body) : printable(text);
  const isBareError =
    !json && !body.ok && body.outcome === undefined && body.rev === undefined && body.code !== undefined;
  if (out) write(isBareError ? 2 : 1, `${out}\n`);
  process.exitCode = exitCodeOf(body);
}

export function printFailure(error: unknown, json: boolean | undefined): void {
  printReply(plainReply(failure(error)), json);
}

let streamInUse = false;

/** Winding down in order takes longer than the call did. Output that a stream still holds would be cut, though. */
export function exitIfAllIsWritten(): void {
  if (!streamInUse) process.exit();
}

export function printProgress(text: string): void {
  write(2, `… ${oneLine(text)}\n`);
}

/** Setting up process.stdout takes longer than the rest of a call, so it is only for what one write cannot take. */
function write(fd: 1 | 2, text: string): void {
  const bytes = Buffer.from(text);
  let written = 0;
  try {
    // A Windows console needs the stream to show anything but ASCII.
    if (process.platform !== 'win32' && !streamInUse) written = writeSync(fd, bytes);
  } catch {
    // The pipe is full or closed; the stream copes with both.
  }
  if (written === bytes.length) return;
  streamInUse = true;
  (fd === 1 ? process.stdout : process.stderr).on('error', () => {}).write(bytes.subarray(written));
}
