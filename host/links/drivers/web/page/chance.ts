/** A Weyl sequence through MurmurHash3's finaliser. */
function generator(seed: number): () => number {
  const mix = (value: number) => {
    const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return (twice ^ (twice >>> 16)) >>> 0;
  };
  let state = mix(seed ^ mix(Math.floor(seed / 2 ** 32)));
  return () => mix((state = (state + 0x9e3779b9) | 0)) / 2 ** 32;
}

export function installChance(seed: number, seedsCrypto: boolean): void {
  const random = (Math.random = generator(seed));
  if (!seedsCrypto) return;
  const digit = (from: string) => from.charAt(random() * from.length);
  Object.assign(crypto, {
    getRandomValues(array: ArrayBufferView) {
      const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
      bytes.set(bytes.map(() => random() * 256));
      return array;
    },
    randomUUID: () =>
      'xxxxxxxx-xxxx-4xxx-vxxx-xxxxxxxxxxxx'.replace(/[xv]/g, (mark) =>
        digit(mark === 'v' ? '89ab' : '0123456789abcdef'),
      ),
  });
}
