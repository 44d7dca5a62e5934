// Just enough of RFC 6455 for the tiny game, so that it needs no package: JSON in text frames under 126 bytes.
import { createHash } from 'node:crypto';
import { createServer } from 'node:http';

const HANDSHAKE_GUID = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const WHOLE_TEXT_FRAME = 0x81;
const HEADER_BYTES = 6;

export function serveWebSocket(port, receive) {
  const server = createServer().listen(port, '127.0.0.1');
  server.on('upgrade', ({ headers }, socket) => {
    const accept = createHash('sha1').update(`${headers['sec-websocket-key']}${HANDSHAKE_GUID}`).digest('base64');
    socket.write('HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n');
    socket.write(`Sec-WebSocket-Accept: ${accept}\r\n\r\n`);
    const send = (message) => {
      const body = Buffer.from(JSON.stringify(message));
      socket.write(Buffer.concat([Buffer.from([WHOLE_TEXT_FRAME, body.length]), body]));
    };
    let unread = Buffer.alloc(0);
    socket.on('error', () => {});
    socket.on('data', (chunk) => {
      unread = Buffer.concat([unread, chunk]);
      while (unread.length >= HEADER_BYTES) {
        const end = HEADER_BYTES + (unread[1] & 0x7f);
        if (unread[0] !== WHOLE_TEXT_FRAME || end >= HEADER_BYTES + 126) return socket.destroy();
        if (unread.length < end) return;
        const mask = unread.subarray(2, HEADER_BYTES);
        const body = unread.subarray(HEADER_BYTES, end).map((byte, at) => byte ^ mask[at % 4]);
        unread = unread.subarray(end);
        receive(JSON.parse(body.toString()), send);
      }
    });
  });
}
