// What a simulator is made of. The pack reads a local install by the same rules.

/** The data files that the simulator needs. */
export const DATA_NAMES = [
  'chess',
  'enemies',
  'tokens',
  'stages',
  'waves',
  'bonds',
  'items',
  'garrisons',
  'bands',
  'effects',
  'backups',
];

/** Takes the place of server/data.js, which reads the server's own disk. */
export const DATA_SHIM = `import * as simdata from './sim/simdata.js';
export const getData = () => simdata.getSimData() ?? {};
export const resetData = () => {};
`;

/** Where the modules lie in an install, by the URL that they are served under. */
export const TREES = { '/sim': 'server/sim', '/shared': 'shared' };

/** nodeData.js is for the server alone. */
export function isLeftOut(name) {
  return name.startsWith('.') || name.toLowerCase() === 'nodedata.js';
}

/** The text whose SHA-256 is a simulator's fingerprint. */
export function fingerprinted(sources, data) {
  const files = [...[...sources].sort(([a], [b]) => (a < b ? -1 : 1)), ...data];
  const sized = ([name, text]) => `\n${name} ${new TextEncoder().encode(text).length}\n${text}`;
  return DATA_SHIM + files.map(sized).join('');
}
