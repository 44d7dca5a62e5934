import { createInterface } from 'node:readline';

/**
 * Ends the host's children when the host dies. A child that spins cannot notice that itself, and no portable
 * signal tells it. Lines of `+pid` and `-pid` arrive on stdin, which closes however the host ends.
 */
const children = new Set<number>();

createInterface({ input: process.stdin })
  .on('line', (line) => (line.startsWith('+') ? children.add(Number(line)) : children.delete(-Number(line))))
  .on('close', () => {
    for (const pid of children) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It had already gone.
      }
    }
  });
