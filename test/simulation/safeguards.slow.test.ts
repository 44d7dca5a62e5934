import { expect, test } from 'vitest';
import { loadSimulation } from './bundle.ts';

const play = (file) => `core/play/${file}.ts`;

/** Each safeguard, what its removal must be caught as, and the edits that remove it. */
const SAFEGUARDS = {
  'the stale check': [/promise 3/, [play('transaction'), 'refuseIfStale(call, entry, sight, run.base);', ';']],
  'the halt': [/promise 2.*was unknown/, [play('run'), 'this.parts.journal.refuseIfHalted();', '']],
  'an open intent halts after a crash': [
    /promise 2.*was unknown|ledger says nothing/,
    [
      play('journal'),
      'if (!latest.verdict) this.close(latest.number, latest, CRASHED);',
      'if (!latest.verdict) return;',
    ],
  ],
  'a halt outlasts a restart': [
    /promise 2.*was unknown/,
    [play('journal'), 'this.#halt(latest.number, latest, latest.verdict);', ';'],
  ],
  'a known id returns its outcome': [/sent twice/, [play('seat'), 'if (known) return', 'if (false) return']],
  'a running id is joined': [/sent twice/, [play('seat'), 'this.jobs.withId(id)', 'undefined']],
  'no send without an intent': [
    /no intent on disk|called done/,
    [
      play('journal'),
      'const number = this.#durably(() => this.#store.append(intent, saved));',
      'let number = 0; try { number = this.#store.append(intent, saved); } catch {}',
    ],
  ],
  'no intent before the last outcome is stored': [
    /promise 2.*was unknown/,
    [play('journal'), 'this.#durably(() => this.#store.append(intent, saved))', 'this.#store.append(intent, saved)'],
    [play('transaction'), 'asGameError(error);', "asGameError(error, 'LEDGER_FAILED');"],
  ],
  'the last check before the send': [
    /promise 4/,
    [play('transaction'), /try \{\s+run\.confirm\(\);\s+const \{ id, digest/, 'try { const { id, digest'],
  ],
  'a queued frame is taken back': [/promise 4/, [play('transaction'), 'flight.delivery.withdraw();', '']],
  'saved state is rolled back': [
    /never committed/,
    [play('transaction'), /await prepared\.discard\(\);\s+throw error;/, 'throw error;'],
  ],
  'one writer': [
    /promise 4.*under the lease/,
    [play('lease'), 'this.#holder && this.#holder.id !== caller.id', 'false'],
  ],
  'a takeover refuses writes': [/during a takeover/, [play('lease'), 'this.#takeover && !caller.person', 'false']],
  'a takeover outlasts a restart': [
    /during a takeover/,
    [play('lease'), 'this.#store.update({ takeover: this.#takeover });', ''],
  ],
  'a takeover stops the running call': [
    /during a takeover/,
    [play('seat'), /this\.jobs\.stop\(fault\('TAKEN_OVER'.*/, ''],
  ],
  'cancellation stops the call': [/stopped it/, [play('seat'), /job\.run\.stop\(fault\('STOPPED'.*/, '{};']],
  'a cancelled reply is not shown': [/promise 3/, [play('seat'), 'reply.retract?.();', '']],
  'steps stop at a reveal': [/ran blind/, [play('sequence'), 'if (run.revealed)', 'if (false)']],
  'steps stop at a failure': [
    /ran although/,
    [play('sequence'), "result.outcome !== 'done' || result.stop", 'result.stop'],
  ],
  'parallel writes stop at a failure': [/ran although/, [play('jobs'), 'if (!ok) throw', 'if (false) throw']],
  'parallel writes stop at a reveal': [
    /ran blind/,
    [play('jobs'), 'before.run.revealed && !run.options.blind', 'false'],
  ],
  'a restart is no evidence': [/called done|ledger says done/, [play('settling'), '!plan.resets &&', 'false &&']],
  'a lost link is not a refusal': [
    /called refused|ledger says refused/,
    [play('settling'), 'detail.unsent ?', 'true ?'],
  ],
  'resolving needs a look': [/without looking/, [play('seat'), '!halt.observers.has(mailboxOf(caller))', 'false']],
  'a lease expires': [/could not resume/, [play('lease'), /this\.#cancelExpiry = this\.#clock\.after.*/, '']],
};

test.each(Object.entries(SAFEGUARDS))('without this, the simulation fails: %s', async (_, [caughtAs, ...edits]) => {
  const { simulate } = await loadSimulation(edits);
  const { failure } = await simulate(0, 3_000);
  expect(failure?.violations.join('\n')).toMatch(caughtAs);
});
