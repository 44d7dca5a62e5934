import { Redactor } from '../../storage/redactor.ts';
import { noteCheckup } from '../readiness.ts';
import type { OwnerHandler } from '../request.ts';

/** The part of `gamehost doctor` that a running host must do, because it has the ledger and the games' connections. */
export const doctor: OwnerHandler = async ({ services, client: { set, env } }, { game }) => {
  const { home, ledger, seats, registry } = services;
  const { examine } = await import('./examine.ts');
  const patient = { home, ledger, seats, lent: registry.lent, redactor: new Redactor() };
  const found = await examine(patient, { game: typeof game === 'string' ? game : undefined, set, env });
  if (typeof game === 'string') noteCheckup(services, game, found.checks);
  return { body: { ok: true, ...found }, text: '' };
};
