/** The parts of the host that take something from a pack. They are bundled, whole or with one check removed. */
export { boundedFault } from '../../../core/observation/faults.ts';
export { checkedPicture, svgOf } from '../../../core/observation/picture.ts';
export { resolveSettings } from '../../../core/packaging/settings.ts';
export { listenFor } from '../../../host/doors/http/listen.ts';
export { Site } from '../../../host/links/drivers/web/site.ts';
export { LinkSet } from '../../../host/links/link-set.ts';
export { listen } from '../../../host/links/listener.ts';
export { moduleText } from '../../../host/links/worker/modules.ts';
export { hostApiFor } from '../../../host/matches/host-api.ts';
export { orderFor } from '../../../host/operations/launch/order.ts';
export { ownFiles } from '../../../host/operations/replays/own-formats.ts';
export { listPack, scanPackFolders } from '../../../host/packs/catalogue.ts';
export { compilePack } from '../../../host/packs/compile.ts';
export { readFolder } from '../../../host/packs/folder.ts';
export { endChildren } from '../../../host/processes/children.ts';
export { Checkpoints } from '../../../host/storage/checkpoints.ts';
export { Redactor } from '../../../host/storage/redactor.ts';
export { readArchive } from '../../../tools/author/archive.ts';
