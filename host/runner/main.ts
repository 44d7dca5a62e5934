import { serveHost } from './child.ts';
import { loadPack } from './load.ts';

/** The runner of a pack that has Node. */

serveHost(loadPack);
