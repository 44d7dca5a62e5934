import type { Resource } from '@modelcontextprotocol/server';
import { writtenPages } from '../../../core/observation/guide.ts';
import { packIdOf } from '../../../core/protocol/seat-name.ts';
import { oneLine, printable } from '../../../core/util/text.ts';
import type { Services } from '../../operations/services.ts';
import type { Client } from '../../seats/client.ts';

/** The Markdown pages of the client's games. Listing them runs no pack code. */
export function guideResources({ registry }: Services, client: Client): (Resource & { text: string })[] {
  const listings = client.games?.length ? client.games.map((game) => registry.listing(packIdOf(game))) : registry.all();
  return listings.flatMap((listing) => {
    const pages = listing?.pack ? writtenPages(listing.pack.manifest, listing.pack.files) : [];
    return pages.map(({ id, title, text }) => ({
      uri: `gamehost://${listing?.id}/guide/${encodeURIComponent(id)}`,
      name: oneLine(`${listing?.id}/${id}`),
      title: oneLine(title),
      mimeType: 'text/markdown',
      text: printable(text),
    }));
  });
}
