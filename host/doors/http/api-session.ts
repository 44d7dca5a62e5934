import type { OperationName } from '../../../core/protocol/operations.ts';
import type { Reply } from '../../../core/protocol/reply.ts';
import type { JsonObject } from '../../../core/util/json.ts';
import { systemClock } from '../../processes/clock.ts';
import { ClientSession } from './client-session.ts';

/** A token's calls to the JSON API. Together they are one client, with one lease and one last view. */
export class ApiSession extends ClientSession {
  /** `gone` says that the caller has hung up. */
  async call(op: OperationName, args: JsonObject, json: boolean, gone: AbortSignal): Promise<Reply> {
    const call = new AbortController();
    gone.addEventListener('abort', () => call.abort());
    this.calls.add(call);
    const reply = await this.host.call({ ...this.client, json }, op, args, { signal: call.signal });
    this.calls.delete(call);
    this.usedAt = systemClock.now();
    if (gone.aborted) reply.retract?.();
    return reply;
  }
}
