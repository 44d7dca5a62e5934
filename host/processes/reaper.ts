import { createInterface } from 'node:readline';
import type { Tree } from './members.ts';
import { killTree } from './tree.ts';

/**
 * Ends the host's children, and theirs, when the host dies. A child that spins cannot notice that itself, and no
 * portable signal tells it. Lines of `+` or `-` and a tree arrive on stdin, which closes however the host ends.
 */
const trees = new Set<string>();

createInterface({ input: process.stdin })
  .on('line', (line) => (line.startsWith('+') ? trees.add(line.slice(1)) : trees.delete(line.slice(1))))
  .on('close', () => {
    for (const tree of trees) void killTree(JSON.parse(tree) as Tree);
  });
