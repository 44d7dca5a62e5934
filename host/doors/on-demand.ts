import type { DoorOpener } from '../operations/host.ts';

/** Each is loaded when first asked for, so that a host which serves neither starts no slower. */
export const DOORS_ON_DEMAND: Record<string, DoorOpener> = {
  serve: async (...call) => (await import('./http/door.ts')).openHttpDoor(...call),
  console: async (...call) => (await import('./console/door.ts')).openConsoleDoor(...call),
};
