import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Screenshot } from '../../core/pack/index.ts';
import { messageOf } from '../../core/protocol/errors.ts';
import type { Reply } from '../../core/protocol/reply.ts';
import type { TraceLine } from '../../schemas/types/trace.js';
import type { Client } from '../seats/client.ts';
import { namesIn, writeUserFile } from '../storage/files.ts';
import { refuseOtherFile, TRACE, TRACE_FILE } from '../storage/outputs.ts';
import type { Services } from './services.ts';

interface Call {
  client: Client;
  op: string;
  /** Like the reply, already free of secrets. */
  args: unknown;
  reply: Reply;
  ms: number;
}

/** Adds a call to its client's trace, if it keeps one. A trace that cannot be written never costs the reply. */
export function trace({ seats }: Services, { client, op, args, reply, ms }: Call): void {
  const dir = client.trace;
  if (!dir) return;
  try {
    mkdirSync(dir, { recursive: true });
    refuseOtherFile(join(dir, TRACE_FILE), TRACE);
    const pack = seats.find(reply.body.game ?? '')?.instance.pack;
    const line: TraceLine = {
      format: 1,
      at: new Date(Date.now() - ms).toISOString(),
      ms,
      client: seats.secrets.of(reply.body.game).name(client.name),
      pack: pack && { id: pack.manifest.id, version: pack.manifest.version, hash: pack.hash },
      op,
      args: args ?? {},
      reply: reply.body,
      text: reply.text,
      screenshot: reply.image && keepImage(dir, reply.image),
    };
    appendFileSync(join(dir, TRACE_FILE), `${JSON.stringify(line)}\n`);
  } catch (error) {
    const notice = `This call is missing from the trace: ${messageOf(error)}`;
    reply.body.notices = [...((reply.body.notices as string[] | undefined) ?? []), notice];
    reply.text += `\n! ${notice}`;
  }
}

function keepImage(dir: string, { mimeType, base64 }: Screenshot): string {
  const last = namesIn(dir).reduce((most, name) => Math.max(most, Number(/^shot-(\d+)\./.exec(name)?.[1] ?? 0)), 0);
  const name = `shot-${String(last + 1).padStart(4, '0')}.${mimeType === 'image/jpeg' ? 'jpg' : 'png'}`;
  writeUserFile(join(dir, name), Buffer.from(base64, 'base64'), { existing: 'refuse' });
  return name;
}
