import type { BattleReport } from '../state.ts';
import { isRecord, type BattleStart, type Frame } from '../wire.ts';

const ENTRIES_KEPT = 40;

// What the process sends is not trusted to have any shape.
const recordOf = (value: unknown) => (isRecord(value) ? value : {});
const recordsOf = (value: unknown) => (Array.isArray(value) ? value.filter(isRecord) : []);
const amountOf = (value: unknown) => (typeof value === 'number' ? Math.round(value) : 0);
const idOf = (value: unknown) => (typeof value === 'string' && /^[\w.:-]{1,64}$/.test(value) ? value : 'unknown');

function amountsOf(entries: [string, unknown][]): Record<string, number> {
  const positive = entries.filter(([, amount]) => amountOf(amount) > 0).slice(0, ENTRIES_KEPT);
  return Object.fromEntries(positive.map(([id, amount]) => [idOf(id), amountOf(amount)]));
}

/** This seat's part in a battle, from the process's `result` frame. */
export function reportOf({ kind, spec }: BattleStart, frame: Frame): BattleReport {
  const [result, mine, falls] = [recordOf(frame.result), recordOf(frame.mine), recordOf(frame.falls)];
  const leaks = new Map<string, number>();
  for (const { enemyKey } of recordsOf(mine.leaked)) leaks.set(idOf(enemyKey), (leaks.get(idOf(enemyKey)) ?? 0) + 1);
  const units = recordsOf(mine.unitStats)
    .filter(({ uid }) => typeof uid === 'number')
    .map(({ uid, defId, dmg, taken, heal }) => {
      const fellAt = falls[amountOf(uid)];
      const totals = { dealt: amountOf(dmg), taken: amountOf(taken), healed: amountOf(heal) };
      return {
        uid: amountOf(uid),
        id: idOf(defId),
        ...totals,
        fellAt: fellAt === undefined ? undefined : amountOf(fellAt),
      };
    });
  return {
    round: spec.round,
    kind,
    reason: idOf(result.reason),
    seconds: amountOf(result.time),
    killed: amountOf(mine.killed),
    total: amountOf(mine.total),
    leaks: amountsOf([...leaks]),
    layers: amountsOf(Object.entries(recordOf(mine.layerGains))),
    damage: amountsOf(Object.entries(recordOf(frame.damage))),
    units: units.toSorted((a, b) => b.dealt - a.dealt).slice(0, ENTRIES_KEPT),
  };
}
