import type { RequestId, Tool } from '@modelcontextprotocol/server';
import type { Reply } from '../../../core/protocol/reply.ts';
import type { JsonObject } from '../../../core/util/json.ts';
import type { CallOptions } from '../../operations/host.ts';
import type { SessionLists } from './session-lists.ts';

export interface ToolCall {
  requestId: RequestId;
  name: string;
  args?: JsonObject;
  /** What the tool stands for, unless it is a fixed one. */
  action?: { game: string; action: string };
  meta: Record<string, unknown>;
  /** What the client calls itself, if it says. */
  clientName?: string;
  options: CallOptions & { signal: AbortSignal };
}

/** What a server gives its client. The SDK makes and drops servers as it likes, so no state may live in one. */
export interface Offer {
  json?: boolean;
  tools: () => Promise<Tool[]>;
  lists: () => Promise<SessionLists>;
  call: (call: ToolCall) => Promise<Reply>;
}

export type Operation = [op: string, args: unknown];

export function operationOf({ name, action, args }: ToolCall): Operation {
  return action ? ['act', { ...action, args }] : [name, args];
}
