import { INSTRUCTIONS } from '../../../core/protocol/operations.ts';
import { BUILD } from '../../../core/protocol/wire.ts';

export const SERVER_INFO = { name: 'gamehost', version: BUILD.version };

export const SERVER_TRAITS = {
  capabilities: { tools: { listChanged: true }, resources: { listChanged: true } },
  instructions: INSTRUCTIONS,
};

/** A client with this name takes the one that it gives itself. */
export const UNNAMED = 'an MCP client';
