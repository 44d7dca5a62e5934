import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { endChildren } from '../../processes/children.ts';
import { Ledger } from '../../storage/ledger.ts';
import type { Redactor } from '../../storage/redactor.ts';
import type { Diagnosis } from './diagnosis.ts';
import { examine, type Examination, type Question } from './examine.ts';
import { brokenLedger, copyOfLedger } from './ledger.ts';

/** Examines a home that has no working host, from the command's own process. */
export async function examineOffline(home: string, question: Question, redactor: Redactor): Promise<Examination> {
  const scratch = mkdtempSync(join(tmpdir(), 'gamehost-doctor-'));
  let ledger: Ledger;
  let unopened: Diagnosis | undefined;
  try {
    ledger = copyOfLedger(home, scratch);
  } catch (error) {
    unopened = brokenLedger(home, error);
    ledger = new Ledger();
  }
  try {
    const found = await examine({ home, ledger, redactor }, question);
    const checks = found.checks.map((check) => (check.name === 'ledger' && !check.game && unopened) || check);
    return { ...found, checks };
  } finally {
    await endChildren();
    await ledger.close();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
