import type { Readable } from 'node:stream';

const SLICE_BYTES = 2_048;
const PIECES_PER_TURN = 200;

/**
 * Reads a stream, but turns to other work whenever it has held many messages: one chunk can hold tens of thousands.
 * `take` says how many messages a piece completed. `mayGoOn` is false while the stream is paused for another reason.
 */
export function readPaced(stream: Readable, take: (bytes: Buffer) => number, mayGoOn: () => boolean): void {
  // What is put back would reach another listener twice.
  const sliceBytes = stream.listenerCount('data') > 0 ? Infinity : SLICE_BYTES;
  let taken = 0;
  let isResting = false;
  const rest = () => {
    taken = 0;
    isResting = false;
    if (mayGoOn()) stream.resume();
  };
  stream.on('data', (chunk: Buffer) => {
    let start = 0;
    for (; start < chunk.length && taken < PIECES_PER_TURN && !stream.destroyed; start += sliceBytes)
      taken += take(chunk.subarray(start, start + sliceBytes));
    if (taken < PIECES_PER_TURN) return;
    stream.pause();
    if (start < chunk.length) stream.unshift(chunk.subarray(start));
    if (!isResting) setImmediate(rest);
    isResting = true;
  });
}
