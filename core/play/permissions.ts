import picomatch from 'picomatch/posix.js';
import type { ActionSpec } from '../../schemas/types/manifest.js';

export type Kind = ActionSpec['kind'];

/** Whether the owner lets an action of this kind be listed and taken. */
export type Permits = (action: string, kind: Kind) => boolean;

export const RISKY_KINDS: readonly Kind[] = ['destructive', 'cheat'];

/** Each list holds kinds, action names and patterns with `*`. `deny` wins. */
export function permits(allow: readonly string[] = [], deny: readonly string[] = []): Permits {
  const matcher = (patterns: readonly string[]): Permits => {
    const matches = picomatch(patterns.filter(Boolean), { bash: true, dot: true, nonegate: true });
    return (action, kind) => patterns.includes(kind) || matches(action);
  };
  const [allowed, denied] = [matcher(allow), matcher(deny)];
  return (action, kind) => !denied(action, kind) && (!RISKY_KINDS.includes(kind) || allowed(action, kind));
}
