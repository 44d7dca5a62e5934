const NEWLINE = 10;

/** Splits a byte stream into lines in linear time. `push` returns false once a line passes `maxBytes`. */
export function lineSplitter(maxBytes: number, onLine: (line: Buffer) => void): (chunk: Buffer) => boolean {
  let held: Buffer[] = [];
  let heldBytes = 0;
  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      if (heldBytes + end - start > maxBytes) return false;
      const piece = chunk.subarray(start, end);
      const line = held.length > 0 ? Buffer.concat([...held, piece]) : piece;
      held = [];
      heldBytes = 0;
      start = end + 1;
      onLine(line);
    }
    heldBytes += chunk.length - start;
    if (heldBytes > maxBytes) return false;
    if (start < chunk.length) held.push(chunk.subarray(start));
    return true;
  };
}
