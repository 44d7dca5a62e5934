/** docs/guarantees.md states each of these. */
export const LIMITS = {
  replyChars: 10_000,
  requestBytes: 1024 * 1024,
  argumentBytes: 256 * 1024,
  argumentDepth: 32,
  steps: 200,
  queuedCalls: 64,
  conditionChars: 2_000,
  frameBytes: 16 * 1024 * 1024,
  sections: 32,
  events: 500,
  eventChars: 8_000,
  packBytes: 64 * 1024 * 1024,
  packFiles: 5_000,
  seats: 64,
  clients: 256,
  ledgerRowsPerSeat: 100_000,
} as const;
