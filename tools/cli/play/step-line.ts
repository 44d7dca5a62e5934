import { existsSync, statSync } from 'node:fs';
import type { Reply } from '../../../core/protocol/reply.ts';
import { readUserFile } from '../../client/options.ts';

const MISTAKES = new Set(['UNKNOWN_ACTION', 'BAD_ARGUMENTS', 'BAD_CONDITION']);

/** The host names a faulty step by its number. Whoever wrote the steps in a file wants its line. */
export async function addStepLine(reply: Pick<Reply, 'body' | 'text'>, file: string): Promise<void> {
  const { code = '', message, steps } = reply.body;
  if (!message || !MISTAKES.has(code) || !existsSync(file) || !statSync(file).isFile()) return;
  const { readDocument } = await import('../../../core/schema/documents.ts');
  const { value, lineOf } = readDocument(file, readUserFile(file));
  const lastRun = Array.isArray(steps) ? steps.length : 1;
  const index = Number(/^Step (\d+): /.exec(message)?.[1] ?? lastRun) - 1;
  const place = `${file}:${lineOf(Array.isArray(value) ? [index] : ['steps', index])}: `;
  reply.body.message = place + message;
  reply.text = reply.text.replace(`${code}: `, (label) => label + place);
}
