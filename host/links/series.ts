import type { LaterFrame } from '../../core/pack/index.ts';
import { seriesReceipt } from '../../core/play/frame-series.ts';
import type { Delivery } from '../../core/play/ports.ts';
import { asGameError, GameError } from '../../core/protocol/errors.ts';
import { LATE, within, type Clock } from '../../core/util/time.ts';

/** How long a stopped action waits for an answer: on HTTP a key's release could otherwise overtake its press. */
const ORDER_PATIENCE_MS = 500;

/**
 * An action of several frames as one delivery. Only `first` can be taken back. Once it has left, a stop or a failure
 * ends the pauses, and every frame that is not `skipOnStop` is still sent.
 */
export function deliverSeries(
  first: Delivery,
  later: LaterFrame[],
  send: (frame: unknown) => Delivery,
  clock: Clock,
): Delivery {
  const hurry = new AbortController();
  const hurried = new Promise((resolve) => hurry.signal.addEventListener('abort', resolve));
  const sent = [first];
  let failure: GameError | undefined;
  let isGameMute = false;

  const answerTo = (delivery: Delivery) =>
    delivery.receipt.catch((error: unknown) => {
      failure ??= asGameError(error);
      hurry.abort();
    });

  async function letPass(delivery: Delivery, answer: Promise<unknown>): Promise<void> {
    await Promise.race([answer, hurried]);
    if (hurry.signal.aborted && !isGameMute) isGameMute = (await within(clock, ORDER_PATIENCE_MS, answer)) === LATE;
    delivery.giveWay();
  }

  async function run(): Promise<unknown> {
    let [delivery, answer] = [first, answerTo(first)];
    const answers = [answer];
    let cutShort = false;
    for (const { send: frame, afterMs = 0, skipOnStop } of later) {
      await letPass(delivery, answer);
      if (sent.length === 1 && failure?.detail.unsent) break;
      if (afterMs > 0) {
        await within(clock, afterMs, hurried);
        cutShort ||= hurry.signal.aborted;
      }
      if (skipOnStop && hurry.signal.aborted) cutShort = true;
      else {
        sent.push((delivery = send(frame)));
        answers.push((answer = answerTo(delivery)));
      }
    }
    const receipts = await Promise.all(answers);
    if (failure && sent.length === 1) throw failure;
    if (failure) throw new GameError(failure.code, failure.message, { ...failure.detail, unsent: false });
    return seriesReceipt({ receipts, cutShort });
  }

  return {
    receipt: run(),
    withdraw() {
      first.withdraw();
      hurry.abort();
    },
    giveWay: () => sent.at(-1)?.giveWay(),
  };
}
