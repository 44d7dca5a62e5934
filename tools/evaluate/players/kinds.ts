import type { Player } from '../match/chair.ts';
import { randomPlayer } from './random.ts';
import type { PlayerSpec } from './spec.ts';

/** Each kind's libraries are loaded only if it plays. */
export async function playerOf(spec: PlayerSpec): Promise<Player> {
  switch (spec.kind) {
    case 'random':
      return randomPlayer;
    case 'module':
      return (await import('./module.ts')).modulePlayer(spec.file);
    case 'command':
      return (await import('./command.ts')).commandPlayer(spec.words);
    case 'model':
      return (await import('./model.ts')).modelPlayer(spec);
    case 'agent':
      return (await import('./agent.ts')).agentPlayer(spec);
  }
}
