import { join, resolve } from 'node:path';

// Loaded only when needed, like the other modules that a shell command can do without.
const homedir = () => process.getBuiltinModule('node:os').homedir();

export function homeFolder(env: Record<string, string | undefined> = process.env): string {
  // Client configuration files are not read by a shell, so nothing else would expand `~`.
  const named = env.GAMEHOST_HOME?.replace(/^~(?=$|[\\/])/, () => homedir());
  return named ? resolve(named) : join(homedir(), '.gamehost');
}
