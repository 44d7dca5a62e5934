import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOST_FILE, HOST_FILE_IN_NAME, type HostFile } from '../../core/protocol/wire.ts';

function parsed(read: () => string): HostFile | undefined {
  try {
    return (JSON.parse(read()) as HostFile | null) ?? undefined;
  } catch {
    // The host writes it anew, and names the cause if it cannot.
    return undefined;
  }
}

function contentInName(home: string): string {
  const name = readdirSync(home).find((entry) => entry.startsWith(HOST_FILE_IN_NAME)) ?? '';
  return Buffer.from(name.slice(HOST_FILE_IN_NAME.length), 'base64url').toString();
}

export function readHostFile(home: string): HostFile | undefined {
  return parsed(() => readFileSync(join(home, HOST_FILE), 'utf8')) ?? parsed(() => contentInName(home));
}
