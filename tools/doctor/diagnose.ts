import { GameError } from '../../core/protocol/errors.ts';
import { BUILD, isNewer, type ClientOptions, type Greeting } from '../../core/protocol/wire.ts';
import { failed, fine, note, type Diagnosis } from '../../host/operations/doctor/diagnosis.ts';
import type { Examination } from '../../host/operations/doctor/examine.ts';
import { examineOffline } from '../../host/operations/doctor/offline.ts';
import type { Redactor } from '../../host/storage/redactor.ts';
import { callRunningHost } from '../cli/commands/command.ts';
import { dial } from '../client/dial.ts';
import { checkEntries } from './entries.ts';
import { checkFiles } from './files.ts';
import { checkHome, checkVersions } from './machine.ts';

export interface Consultation {
  home: string;
  game?: string;
  options: ClientOptions;
  redactor: Redactor;
}

/** Every check, in the order in which one cause leads to the next. No host is started, stopped or replaced. */
export async function diagnose(consultation: Consultation): Promise<Examination> {
  const checks = [
    checkVersions(),
    ...checkHome(consultation.home),
    ...checkFiles(consultation.home, consultation.game),
  ];
  let found: Examination = { checks: [], settings: {}, actions: {} };
  let hostRuns = true;
  try {
    const greeting = await greetingOf(consultation.home);
    hostRuns = greeting !== undefined;
    checks.push(checkHost(greeting));
    found = await examineHome(consultation, hostRuns);
  } catch (error) {
    if (error instanceof GameError && error.code === 'UNKNOWN_GAME') throw error;
    // A host that cannot be asked may still be playing, so the games are left alone.
    checks.push(
      failed('host', error, {
        otherwise: 'If nobody is playing, run gamehost stop or end that process, then the doctor again.',
      }),
    );
  }
  return { ...found, checks: [...checks, ...(await checkEntries(consultation.home, hostRuns)), ...found.checks] };
}

async function greetingOf(home: string): Promise<Greeting | undefined> {
  const wire = await dial(home);
  wire?.socket.destroy();
  return wire?.greeting;
}

function checkHost(greeting: Greeting | undefined): Diagnosis {
  if (!greeting) return fine('host', 'None is running; one starts on first use.');
  const running = `${greeting.version} is running as process ${greeting.pid}`;
  if (isNewer(BUILD, greeting)) return note('host', `An older build of ${running}. The next call replaces it.`);
  if (isNewer(greeting, BUILD))
    return note('host', `A newer build of ${running}, so gamehost is installed twice.`, 'Remove or update this copy.');
  return fine('host', `${running}.`);
}

async function examineHome({ home, game, options, redactor }: Consultation, hostRuns: boolean): Promise<Examination> {
  const { body } = (hostRuns && (await callRunningHost('doctor', { game }, options))) || {};
  // A host whose ledger does not open has no seats.
  if (!body || body.code === 'LEDGER_FAILED') return examineOffline(home, { ...options, game }, redactor);
  if (!body.ok) throw new GameError(body.code ?? 'INTERNAL', body.message ?? '');
  return body as unknown as Examination;
}
