import { Fight } from '../../shared/fight.js';
import { remembered } from '../../shared/plugins/officialBounds.js';
import { kits } from './content/index.js';
import { gameData } from './content/support/index.js';

export function createBattleFromSpec(spec, _source, { quiet }) {
  if (!remembered.data || !quiet) throw new Error('the simulator was not started in the right way');
  console.log('a line that is not a frame');
  return new Fight(spec, gameData(), kits);
}

export function attachLpMeter(battle) {
  if (battle.time > 0) throw new Error('the meter must be attached before the first step');
  return {
    get lp() {
      return battle.lpLost;
    },
    detach() {},
  };
}

export function battleProgress(battle) {
  const leaks = battle.enemies.filter(({ leaked }) => leaked).length;
  return {
    gt: battle.time,
    ...battle.counts(),
    resolved: null,
    leaks,
    bossDmg: battle.sharedBoss?.cum ?? 0,
    done: battle.finished,
  };
}

/** Too large for one frame until `fitResult` has had it. */
export function compactResult(result) {
  return { ...result, trace: 'x'.repeat(70_000) };
}

export function fitResult({ trace: _trace, ...result }, { bossLike, battleId }) {
  if (typeof bossLike !== 'boolean' || !battleId) throw new Error('fitResult wants bossLike and battleId');
  return result;
}
