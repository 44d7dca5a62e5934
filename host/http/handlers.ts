import type { OwnerHandler } from '../handlers/owner.ts';

/** Each loads its door when first asked, so that a host which serves neither starts no slower. */

export const serve: OwnerHandler = async (request, args) => (await import('./door.ts')).openHttpDoor(request, args);

export const openConsole: OwnerHandler = async (request, args) =>
  (await import('../console/door.ts')).openConsoleDoor(request, args);
