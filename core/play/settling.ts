import type { Send } from '../pack/index.ts';
import type { Verdict } from '../pack/view.ts';
import { asGameError, messageOf } from '../protocol/errors.ts';
import { LATE, seconds, within } from '../util/time.ts';
import type { Attempt, Delivery } from './ports.ts';
import type { SeatParts } from './run.ts';
import type { Sight } from './state-reader.ts';

/** A frame that is on its way, and all that is needed to learn what became of it. */
export interface Flight {
  attempt: Attempt;
  plan: Send;
  delivery: Delivery;
  checked: Sight;
  timeoutMs: number;
  /** The state afterwards is wanted whatever the receipt says, so it can be read while that is judged. */
  readsAhead: boolean;
}

export interface Settled {
  verdict: Verdict;
  /** The state at rest that the verdict was given on. */
  sight?: Sight;
  /** With a verdict on the receipt alone: the read that began while it was being judged. */
  begun?: Promise<Sight>;
  /** No receipt came in time, and one still may. */
  overdue?: boolean;
}

function unknown(message: string): Verdict {
  return { outcome: 'unknown', code: 'NO_VERDICT', message };
}

export async function settle(parts: SeatParts, flight: Flight): Promise<Settled> {
  const { clock } = parts;
  const { delivery, timeoutMs } = flight;
  const deadline = clock.now() + timeoutMs;
  let receipt: unknown;
  try {
    receipt = await within(clock, timeoutMs, delivery.receipt);
    if (receipt === LATE) {
      delivery.withdraw();
      receipt = await within(clock, 0, delivery.receipt);
    }
  } catch (error) {
    return { verdict: undelivered(error) };
  }
  if (receipt !== LATE) return judgeReceipt(parts, flight, receipt, deadline);
  delivery.giveWay();
  flight.readsAhead = false;
  return { verdict: unknown(`The game did not answer within ${seconds(timeoutMs)}.`), overdue: true };
}

export function undelivered(error: unknown): Verdict {
  const { code, message, detail } = asGameError(error);
  return detail.unsent ? { outcome: 'refused', code, message } : unknown(`No answer came (${code}): ${message}`);
}

/** With `byReceiptAlone`, later states are no evidence, because other actions may have made them. */
export async function judgeReceipt(
  { game, reader }: SeatParts,
  flight: Flight,
  receipt: unknown,
  deadline: number,
  byReceiptAlone = () => false,
): Promise<Settled> {
  const attempt = Object.assign(flight.attempt, { receipt });
  const begun = flight.readsAhead ? reader.read(attempt) : undefined;
  begun?.catch(() => {});
  let trouble: string | undefined;
  // Judging is pure, so a second try costs nothing, and gets past a runner that died under the first.
  const judged = () => game.judge(attempt);
  const early = await judged()
    .catch(judged)
    .catch((error: unknown) => void (trouble = messageOf(error)));
  if (early) return { verdict: early, begun };
  if (byReceiptAlone()) return { verdict: unknown('The receipt alone does not tell.') };

  const { checked, plan } = flight;
  const interrupted = (sight: Sight) =>
    !plan.resets && (sight.connection !== checked.connection || sight.world !== checked.world);
  const { accepted, sight, error } = await reader.watch({
    deadline,
    attempt,
    begun,
    accepts: (seen, atRest) => byReceiptAlone() || interrupted(seen) || (atRest && seen.verdict !== undefined),
  });
  if (sight && interrupted(sight))
    return { verdict: unknown('The game was restarted or its link was lost before the effect showed.') };
  if (accepted && sight?.verdict && !byReceiptAlone()) return { verdict: sight.verdict, sight };
  const cause = error?.message ?? trouble;
  return {
    verdict: unknown(
      `The game took it, but no sign of its effect came within ${seconds(flight.timeoutMs)}.${cause ? ` ${cause}` : ''}`,
    ),
  };
}
