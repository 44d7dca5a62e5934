/** Takes the place of prettier, 11 MB that the generator of authors' types imports and that we never ask it to use. */
export function format(): never {
  throw new Error('gamehost is built without a formatter');
}
