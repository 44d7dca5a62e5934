export const remembered = {};

export function rememberOfficialBounds(data) {
  remembered.data = data;
}
