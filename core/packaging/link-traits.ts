import type { LinkSpec, Manifest } from '../../schemas/types/manifest.js';

/** What a link can do. All code but that which builds a link asks here, so a new type is one more row. */
export interface LinkTraits {
  /** The game connects to the host, which cannot call it. */
  listens?: boolean;
  /** Each request stands alone and is answered, and no connection's loss shows that the game has gone. */
  connectionless?: boolean;
  /** The link starts the program at its other end, which is the seat's own and ends with the link. */
  ownsProgram?: boolean;
  /** The other end is a driver in the host, which answers each JSON request in order. */
  driven?: boolean;
  /** The driver can be started with a seed. */
  takesSeed?: boolean;
}

const TRAITS: Record<LinkSpec['type'], LinkTraits> = {
  ws: {},
  tcp: {},
  'ws-server': { listens: true },
  http: { connectionless: true },
  process: { ownsProgram: true },
  worker: { ownsProgram: true },
  terminal: { ownsProgram: true, driven: true },
  web: { ownsProgram: true, driven: true },
  godot: { ownsProgram: true, driven: true, takesSeed: true },
};

export function traitsOf(link: Pick<LinkSpec, 'type'> | undefined): LinkTraits {
  return (link && TRAITS[link.type]) ?? {};
}

/** The first in the manifest. */
export function mainLinkOf({ links = {} }: Pick<Manifest, 'links'>): LinkSpec | undefined {
  return Object.values(links)[0];
}

/** Whether a frame that is sent on the link gets a reply. */
export function pairsReplies(link: LinkSpec): boolean {
  const { connectionless, driven } = traitsOf(link);
  return link.pair !== undefined || Boolean(connectionless || driven);
}
