import { isModded, type Scene } from '../scene.ts';

/** Why battles will be slow, if they will be. */
export function slowBattlesNotice(scene: Scene): string | undefined {
  const { simulator } = scene.state;
  if (scene.match?.combatMode === 'server') return undefined;
  const why = isModded(scene) ? 'the room has modded content' : 'why' in simulator ? simulator.why : undefined;
  const cost = 'The match still plays, but each round everyone waits for its time limit and 15 s more.';
  return why && `This seat cannot simulate its battles, because ${why}. ${cost}`;
}
