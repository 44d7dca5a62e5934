import type { Host } from '../../operations/host.ts';
import { systemClock } from '../../processes/clock.ts';
import type { Client } from '../../seats/client.ts';
import type { Grant } from './access.ts';
import type { Session } from './sessions.ts';

/** Separate requests that together are one client of the host. Closing it stops the calls that are under way. */
export abstract class ClientSession implements Session {
  readonly grant: Grant;
  protected readonly host: Host;
  protected readonly client: Client;
  protected readonly calls = new Set<AbortController>();
  usedAt = systemClock.now();

  constructor(grant: Grant, host: Host, client: Client) {
    this.grant = grant;
    this.host = host;
    this.client = client;
  }

  get isBusy(): boolean {
    return this.calls.size > 0;
  }

  close(): void {
    for (const call of this.calls) call.abort();
    this.host.leave(this.client);
  }
}
