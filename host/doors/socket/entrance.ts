import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { BUILD, HOST_FILE, HOST_FILE_IN_NAME, SOCKET_FILE, type HostFile } from '../../../core/protocol/wire.ts';
import { writeAtomically } from '../../storage/files.ts';
import { identityOf } from '../../storage/tenancy.ts';

function remove(name: string): void {
  rmSync(name, { force: true, recursive: true });
}

/**
 * The socket, and the file that lets a client in. Only the host that has the home may mend them.
 * A socket's path is cut silently past about 100 bytes, so the host works in its home and all paths are relative.
 */
export class Entrance {
  readonly key = randomUUID();
  readonly #pipe = process.platform === 'win32' ? `\\\\.\\pipe\\gamehost-${randomUUID()}` : undefined;
  readonly #connected: (socket: Socket) => void;
  #announcement?: { file: string; text: string };
  #server?: Server;
  #socketFile?: string;

  constructor(connected: (socket: Socket) => void) {
    this.#connected = connected;
  }

  get isAnnounced(): boolean {
    try {
      const { file = HOST_FILE, text } = this.#announcement ?? {};
      return readFileSync(file, 'utf8') === text;
    } catch {
      return false;
    }
  }

  get isListening(): boolean {
    if (!this.#server?.listening) return false;
    return this.#pipe !== undefined || identityOf(SOCKET_FILE) === this.#socketFile;
  }

  /** Puts in place whichever is missing or not this host's. Clients that are connected stay so. */
  mend(): void {
    if (!this.isAnnounced) this.#announce();
    if (this.isListening) return;
    const isFirst = !this.#server;
    this.#server?.close();
    remove(SOCKET_FILE);
    const server = (this.#server = createServer(this.#connected));
    // A host that has never listened fails with the cause. Later, the next look tries again.
    server.on('error', (error) => {
      if (isFirst && !server.listening) throw error;
    });
    server.listen(this.#pipe ?? SOCKET_FILE);
    this.#socketFile = identityOf(SOCKET_FILE);
  }

  /** Closing unlinks the path, so a socket that another host has put there is left alone. */
  close(): void {
    if (this.isListening) this.#server?.close();
  }

  withdraw(): void {
    if (this.#announcement && this.isAnnounced) remove(this.#announcement.file);
  }

  #announce(): void {
    const needed = { pid: process.pid, key: this.key, pipe: this.#pipe };
    const text = JSON.stringify({ ...BUILD, ...needed } satisfies HostFile);
    for (const name of readdirSync('.')) if (name === HOST_FILE || name.startsWith(HOST_FILE_IN_NAME)) remove(name);
    try {
      writeAtomically(HOST_FILE, text, { existing: 'replace' });
      this.#announcement = { file: HOST_FILE, text };
    } catch {
      const file = HOST_FILE_IN_NAME + Buffer.from(JSON.stringify(needed)).toString('base64url');
      writeFileSync(file, '');
      this.#announcement = { file, text: '' };
    }
  }
}
