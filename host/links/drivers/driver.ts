import type { OpenOptions } from '../../../core/pack/index.ts';
import { asGameError } from '../../../core/protocol/errors.ts';
import { Mutex } from '../../../core/util/time.ts';
import type { Environment } from '../../processes/environment.ts';
import type { Transport, TransportEvents } from '../transports.ts';
import type { ProcessExit } from '../process-exit.ts';

/** What the pack opened the link with, and what the host adds. The driver's own options are in `options`. */
export interface DriverStart extends OpenOptions {
  /** What a program gets besides the pack's own `env`. */
  inherited?: Environment;
  /** The link's deadline for opening. */
  timeoutMs: number;
  /** The pack's own folder in the home. */
  cacheDir: string;
  /** The first game's, if a player has asked for one. It wins over `options`. */
  seed?: number;
}

/** Runs a game that has no mod, and speaks for it in JSON. */
export interface Driver {
  /** Called for one request at a time. What it throws becomes the reply `{error: {code, message}}`. */
  answer(request: unknown): Promise<unknown>;
  /** Ends all that the driver has started. It is also called after `ended`. */
  close(): void;
}

/** With `exit`, the game has ended by itself; without, it is lost. A reply given in the same turn goes first. */
export type DriverEnded = (reason: string, exit?: ProcessExit) => void;

/** Resolves when requests can be answered. What it throws is why the link cannot be opened. */
export type StartDriver = (start: DriverStart, ended: DriverEnded) => Promise<Driver>;

/** A driver as the far end of a link, so that pairing, recording and replay need not know of it. */
export async function dialDriver(startDriver: StartDriver, start: DriverStart): Promise<Transport> {
  let hasEnded = false;
  let tellEnd: (end: Parameters<TransportEvents['closed']>) => void;
  const end = new Promise<Parameters<TransportEvents['closed']>>((resolve) => (tellEnd = resolve));
  const driver = await startDriver(start, (reason, exit) => {
    hasEnded = true;
    setImmediate(() => tellEnd([reason, undefined, exit]));
  });
  const requests = new Mutex();
  let events: TransportEvents | undefined;
  const reply = (frame: unknown) => events?.message(Buffer.from(JSON.stringify(frame ?? null)));
  const answer = async (body: Buffer) => {
    try {
      if (!hasEnded) reply(await driver.answer(JSON.parse(body.toString())));
    } catch (error) {
      const { code, message } = asGameError(error);
      if (!hasEnded) reply({ error: { code, message } });
    }
  };
  return {
    start(given) {
      events = given;
      void end.then((how) => given.closed(...how));
    },
    write: (body) => void requests.run(() => answer(body)),
    // A driver speaks only when it is asked, so there is no flood to hold back.
    pause() {},
    resume() {},
    close() {
      hasEnded = true;
      driver.close();
    },
  };
}
