import type { Chair } from '../match/chair.ts';

/** What every model and agent is told, beside the MCP server's own instructions. */
export function briefingFor({ seat, umpire }: Chair): string {
  const { manifest } = umpire.arena.pack;
  // On one line, since a .cmd file cannot be given a line break.
  const game = (manifest.description ?? manifest.game.name).replace(/\s+/g, ' ').replace(/\.?$/, '.');
  return `You are playing one match of ${manifest.id}: ${game} The match has begun, and your game is "${seat}". Play it with the gamehost tools: call observe, then act until the status is over. Play to win, and for the highest score. Nobody will answer questions, so do not stop before the match is over.`;
}
