import { randomUUID } from 'node:crypto';
import type { ClientOptions } from '../../core/protocol/wire.ts';
import { asName, shorten } from '../../core/util/text.ts';

/** Someone on the other side of a door, for as long as the connection or session lasts. */
export interface Client extends ClientOptions {
  id: string;
  name: string;
  /** A shell command with no name. */
  anonymous?: boolean;
  /** The owner at the console, who may play during a takeover. */
  person?: boolean;
  /** May look, and nothing else. */
  watchOnly?: boolean;
  /** The only packs and seats that its token is for. */
  limitedTo?: string[];
  /** The name outlives the connection, and so do its lease and what it was shown. */
  lasting?: boolean;
}

/** Other clients read this name in the host's own sentences. */
const shown = (name: string) => asName(shorten(name, 80));

export function sessionClient(options: ClientOptions, fallbackName: string): Client {
  const identity = options.name ? `name:${options.name}` : options.identity;
  return { ...options, identity, id: randomUUID(), name: shown(options.name || fallbackName) };
}

/** Shell commands are one client per name. */
export function shellClient(options: ClientOptions): Client {
  if (!options.name) return { ...sessionClient(options, 'a shell command'), anonymous: true };
  return {
    ...options,
    id: `shell:${options.name}`,
    identity: `name:${options.name}`,
    name: shown(options.name),
    lasting: true,
  };
}
