import { join } from 'node:path';

/** A small project of our own, with a menu, a 2D level and a 3D one. */
export const VAULT = join(import.meta.dirname, 'vault');
/** .ci/run unpacks Debian's there. */
export const GODOT = process.env.GODOT ?? '/var/tmp/gamehost-ci/godot/launch/godot';
