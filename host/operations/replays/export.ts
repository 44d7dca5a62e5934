import { extname } from 'node:path';
import { fault } from '../../../core/protocol/errors.ts';
import { plainReply } from '../../../core/protocol/reply.ts';
import { own } from '../../../core/util/json.ts';
import { counted, shorten } from '../../../core/util/text.ts';
import { writeUserFile } from '../../storage/files.ts';
import type { OwnerHandler, Request } from '../request.ts';
import { exportedOf, htmlOf } from './html.ts';
import { jsonLinesOf } from './json-lines.ts';
import { HOST_FORMATS } from './overview.ts';
import { ownFiles } from './own-formats.ts';
import { openReplay, type Replay } from './replay.ts';

const STEPS_PER_REPORT = 1_000;

/** `format` is a file's extension. */
export async function exportAs(replay: Replay, format: string, { signal, progress }: Request): Promise<Buffer> {
  let reported = 0;
  const reached = (step: number) => {
    if (signal.aborted) throw fault('STOPPED', 'The export was called off.');
    if (step >= reported + STEPS_PER_REPORT) progress(`step ${(reported = step)} of ${replay.lastStep}`);
  };
  if (format === 'html' || format === 'htm') return Buffer.from(htmlOf(await exportedOf(replay, reached)));
  if (format === 'jsonl') return jsonLinesOf(replay, reached);
  const files = await ownFiles(replay);
  const text = own(files, format);
  if (text !== undefined) return Buffer.from(text);
  const offered = [...HOST_FORMATS, ...Object.keys(files)].map((extension) => `.${extension}`).join(', ');
  const asked = format ? `as .${shorten(format, 40)}` : 'to a file with no extension';
  throw fault(
    'USAGE',
    `Match ${replay.listed.match} of ${replay.listed.seat} cannot be written ${asked}. It can as ${offered}.`,
  );
}

/** `gamehost export`. */
export const exportMatch: OwnerHandler = async (request, args) => {
  const { match, file, seat, mode } = args as { match: string; file: string; seat?: string; mode?: number };
  const replay = await openReplay(request, match.trim(), seat);
  writeUserFile(file, await exportAs(replay, extname(file).slice(1).toLowerCase(), request), { mode });
  const { listed, lastStep: steps } = replay;
  const message = `Wrote match ${listed.match} of ${listed.seat}, ${counted(steps, 'step')}${listed.result ? '' : ' so far'}, to ${file}`;
  const { body } = plainReply({ ok: true, message, fields: { match: listed.match, seat: listed.seat, steps, file } });
  return { body, text: message };
};
