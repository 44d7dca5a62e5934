import { renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { destination, pino, type Logger } from 'pino';
import type { Redactor } from './redactor.ts';

export type Log = Pick<Logger, 'debug' | 'info' | 'warn' | 'error'>;

export const NO_LOG: Log = { debug() {}, info() {}, warn() {}, error() {} };

const LOG_BYTES = 8 * 1024 * 1024;

/** Only a line's texts are touched, so that it stays JSON whatever the secret. */
function hidden(line: string, redactor: Redactor): string {
  return redactor.isEmpty ? line : `${JSON.stringify(redactor.value(JSON.parse(line)))}\n`;
}

/** logs/host.log, and one older file beside it. A full disk costs log lines and nothing else. */
export function openLog(home: string, redactor: Redactor): Log {
  const path = join(home, 'logs', 'host.log');
  let file: ReturnType<typeof destination> | undefined;
  let size = 0;
  const write = (line: string) => {
    try {
      if (!file) {
        file = destination({ dest: path, mkdir: true, sync: true, maxLength: LOG_BYTES }).on('error', () => {});
        size = statSync(path).size;
      }
      file.write(hidden(line, redactor));
      if ((size += line.length) < LOG_BYTES) return;
      size = 0;
      renameSync(path, `${path}.1`);
      file.reopen();
    } catch {
      // There is nowhere left to say it.
    }
  };
  return pino({ base: { pid: process.pid }, level: process.env.GAMEHOST_LOG_LEVEL ?? 'info' }, { write });
}
