const { readFileSync } = require('node:fs');
const { connect } = require('node:net');
const process = require('node:process');
const { install, report, skipTo } = require('./time.cjs');

/** Loaded ahead of a gamehost program, whose time then follows the test's clock. */

const address = process.env.TEST_CLOCK;
const { port, totalFile } = JSON.parse(address);
install(address);
void skipTo(Number(readFileSync(totalFile, 'utf8')));

// Until a runner is given its pack, the host waits for the compiler, which no member can see.
let awaitsPack = process.channel !== undefined;
if (awaitsPack) process.once('message', () => (awaitsPack = false));

let eventsSeen = 0;
const socket = connect({ port, host: '127.0.0.1', noDelay: true }).unref();
socket.on('error', () => {});
socket.on('data', (total) => void skipTo(Number(total)).then(answer));

function answer() {
  const state = report();
  const { events } = performance.nodeTiming.uvMetricsInfo;
  // One event is the clock's own question.
  state.busy ||= awaitsPack || events - eventsSeen > 1;
  eventsSeen = events;
  socket.write(`${JSON.stringify({ ...state, pid: process.pid })}\n`);
}
