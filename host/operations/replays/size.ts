import { fault } from '../../../core/protocol/errors.ts';
import { LIMITS } from '../../../core/protocol/limits.ts';
import type { Replay } from './replay.ts';

export function demandExportSize({ listed }: Replay, bytes: number): void {
  if (bytes <= LIMITS.exportBytes) return;
  throw fault(
    'TOO_LARGE',
    `Match ${listed.match} would take more than ${LIMITS.exportBytes / 2 ** 20} MiB in this format, which is the limit. An .html is usually far smaller than a .jsonl, and review gives a match in pages.`,
  );
}
