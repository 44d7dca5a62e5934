let data = null;

export const getSimData = () => data;

export function setSimData(given) {
  if (Object.keys(given).length !== 11 || !Object.isFrozen(given.chess.chess_char_thorn_a.stats))
    throw new Error('the simulator wants its 11 data files, deeply frozen');
  data = given;
}
