import type { Tool } from '@modelcontextprotocol/server';
import type { Kind } from '../../../core/play/permissions.ts';
import { OPERATIONS } from '../../../core/protocol/operations.ts';

/** All four are set, because clients assume the worst of any that is left out. */
export function annotationsOf(kind: Kind): Tool['annotations'] {
  const reads = kind === 'read';
  return {
    readOnlyHint: reads,
    destructiveHint: kind === 'destructive' || kind === 'cheat',
    idempotentHint: reads,
    openWorldHint: false,
  };
}

export const FIXED_TOOLS: Tool[] = Object.entries(OPERATIONS).map(([name, { description, properties, kind }]) => ({
  name,
  description,
  inputSchema: { type: 'object', properties } as Tool['inputSchema'],
  annotations: annotationsOf(kind),
}));
