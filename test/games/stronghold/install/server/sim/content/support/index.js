import { getData } from '../../../data.js';

let override;

export function setGameData(data) {
  override = data;
}

export function gameData() {
  if (override === undefined) throw new Error('setGameData was not called');
  return override ?? getData();
}
