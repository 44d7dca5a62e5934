const { openSync } = require('node:fs');
const { ReadStream, WriteStream } = require('node:tty');

// Wine 8 gives a program on a pseudo-terminal no standard streams, but the console is there under its names.
const isWine = process.argv[3] === 'wine';
const input = isWine ? new ReadStream(openSync('\\\\.\\CONIN$', 'r+')) : process.stdin;
const output = isWine ? new WriteStream(openSync('\\\\.\\CONOUT$', 'r+')) : process.stdout;
output.write(`ready for ${process.argv[2]}\n`);
input.on('data', (line) => output.write(`got ${line.toString().toUpperCase()}`));
