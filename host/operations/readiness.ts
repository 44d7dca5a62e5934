import { mainLinkOf, traitsOf } from '../../core/packaging/link-traits.ts';
import { configuredSettings, explicitSettings, type SettingSources } from '../../core/packaging/settings.ts';
import { GameError, NEXT_STEP } from '../../core/protocol/errors.ts';
import { packIdOf } from '../../core/protocol/seat-name.ts';
import { own } from '../../core/util/json.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import { findProgram } from '../machine/programs.ts';
import type { GameEnd } from '../matches/process-game.ts';
import type { StoredPack } from '../packs/store.ts';
import { systemClock } from '../processes/clock.ts';
import type { FullConfig } from '../storage/config.ts';
import type { Diagnosis } from './doctor/diagnosis.ts';
import { readFailure, startAdvice } from './doctor/game.ts';
import type { Services } from './services.ts';

/** Whether a game can be played now, from what the host knows. Dialling a game to find out could disturb its player. */
export interface Readiness {
  /** null: only trying the game could tell. */
  playable: boolean | null;
  state: 'ready' | 'needs its game' | 'not checked' | 'not installed' | 'cannot be played' | GameEnd['state'];
  why?: string;
  next?: string;
}

interface Checkup {
  at: number;
  hash?: string;
  config: FullConfig;
  problem?: Diagnosis;
}

const READY: Readiness = { playable: true, state: 'ready' };
const CHECKUP_MS = 120_000;
const PROGRAM_NAME = /^\w[\w.-]*$/;

const checkupsByHost = new WeakMap<Services, Map<string, Checkup>>();

/** What the doctor found stands until it is old, or the game is used. */
export function noteCheckup(services: Services, seat: string, checks: Diagnosis[]): void {
  const known = checkupsByHost.get(services);
  const checkups = known ?? new Map<string, Checkup>();
  if (!known) {
    checkupsByHost.set(services, checkups);
    services.calls.on('answered', ({ op, reply: { body } }) => {
      if (body.game && (body.rev !== undefined || op === 'control' || op === 'overrule' || !body.ok))
        checkups.delete(packIdOf(body.game));
    });
  }
  const problems = checks.filter(({ status }) => status === 'problem');
  const problem = problems.find(({ name }) => ['config', 'settings', 'read'].includes(name));
  if (!problem && !checks.some(({ name, status }) => name === 'read' && status === 'ok')) return;
  const id = packIdOf(seat);
  checkups.set(id, {
    at: systemClock.now(),
    hash: services.registry.listing(id)?.pack?.hash,
    config: services.config.last,
    problem,
  });
}

export function readinessOf(
  services: Services,
  { manifest, hash }: StoredPack,
  seats: { connected: boolean; code?: string; problem?: string; end?: GameEnd }[],
  asker: SettingSources,
): Readiness {
  const main = mainLinkOf(manifest);
  if (!main || seats.some(({ connected }) => connected)) return READY;
  const end = seats.find((seat) => seat.end)?.end;
  const ended = end && { playable: true, ...end };
  const checkup = checkupsByHost.get(services)?.get(manifest.id);
  if (checkup?.hash === hash && checkup.config === services.config.last && systemClock.now() - checkup.at < CHECKUP_MS)
    return checkup.problem ? unplayable(checkup.problem) : (ended ?? READY);
  const { code, problem = '' } = seats.find((seat) => seat.code) ?? {};
  if (code) return unplayable(readFailure(manifest, new GameError(code, problem)));
  if (ended) return ended;
  if (!traitsOf(main).ownsProgram) return { playable: null, state: 'needs its game', next: startAdvice(manifest) };

  const [program = ''] = main.command ?? [];
  // A setting may name another program.
  if (!PROGRAM_NAME.test(program) || hasOwnSettings(services, manifest, asker))
    return {
      playable: null,
      state: 'not checked',
      next: `gamehost doctor ${manifest.id} says whether a program or setting is missing.`,
    };
  const { absence } = findProgram(program, {}, {});
  return absence
    ? { playable: false, state: 'not installed', why: absence, next: `Install ${manifest.game.name}.` }
    : READY;
}

function unplayable({ code = '', detail, fix }: Diagnosis): Readiness {
  const why = detail.replace(own<string>(NEXT_STEP, code) ?? '', '').trim();
  return { playable: false, state: 'cannot be played', why, next: fix };
}

function hasOwnSettings({ config }: Services, manifest: Manifest, asker: SettingSources): boolean {
  try {
    const configured = configuredSettings(manifest, manifest.id, config).flatMap(({ name, value }) =>
      value === null ? [] : name,
    );
    return [...configured, ...Object.keys(explicitSettings(manifest, asker, false))].some((name) =>
      own(manifest.settings, name),
    );
  } catch {
    // One of them is wrong, which the doctor explains.
    return true;
  }
}
