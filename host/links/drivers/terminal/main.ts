import type { TerminalReply, TerminalRequest, TerminalScreen } from '../../../../core/pack/terminal.ts';
import { asGameError } from '../../../../core/protocol/errors.ts';
import { Session, type Setup } from './session.ts';

/**
 * The terminal's own process, which answers one message at a time. Here a flood of output, a write that blocks or a
 * failure of native code cannot stall the host, and no other game inherits this one's terminal.
 */
export type Order = { setup: Setup } | TerminalRequest;

let setup: Setup;
let session: Session | undefined;

async function carryOut(order: Order): Promise<TerminalScreen> {
  if ('setup' in order) setup = order.setup;
  else if (session && 'keys' in order) return session.type(order);
  else if (session && 'look' in order) return session.look();
  await session?.end();
  session = new Session(setup);
  return session.begin();
}

async function answer(order: Order): Promise<void> {
  const reply: TerminalReply = await carryOut(order).catch((error: unknown) => {
    const { code, message } = asGameError(error);
    return { error: { code, message } };
  });
  process.send?.(reply, () => {});
}

async function leave(): Promise<void> {
  await session?.end().catch(() => {});
  process.exit();
}

process.on('message', (order: Order) => void answer(order)).on('disconnect', () => void leave());
