const play = (file) => `core/play/${file}.ts`;
const PACK_GAME = 'host/matches/pack-game.ts';
const UNSEEN = /promise 3: \S+ acted on/;
const FALSELY_DONE = /called done|ledger says done/;

/** Each safeguard, what its removal must be caught as, and the edits that remove it. */
const OF_A_SEAT = {
  'the stale check': [UNSEEN, [play('freshness'), 'refuseIfStale(call, entry, sight, base);', ';']],
  'the world in the stale check': [UNSEEN, [play('freshness'), ' || shown.world !== now.world', '']],
  'a caller must have been shown a state': [
    UNSEEN,
    [play('freshness'), /if \(!shown\) throw .*/, 'if (!shown) return;'],
  ],
  'the epoch': [/promise 4/, [play('run'), 'this.epoch !== this.parts.lease.epoch', 'false']],
  'the halt': [/promise 2.*was unknown/, [play('run'), 'this.parts.journal.refuseIfHalted();', '']],
  'an open intent halts after a crash': [
    /promise 2.*was unknown|ledger says nothing/,
    [play('journal'), 'this.close(latest, CRASHED);', 'return;'],
  ],
  'a halt outlasts a restart': [
    /promise 2.*was unknown/,
    [play('journal'), 'this.#halt(latest, latest.verdict);', ';'],
  ],
  'a known id returns its outcome': [/sent twice/, [play('seat'), 'if (known) return', 'if (false) return']],
  'a running id is joined': [/sent twice/, [play('seat'), 'this.jobs.withId(id)', 'undefined']],
  'the wait for the sync': [/no intent on disk/, [play('launching'), 'await journal.intentSynced();', '']],
  'no send after a failed sync': [
    /no intent on disk/,
    [play('launching'), 'journal.intentSynced()', 'journal.intentSynced().catch(() => {})'],
  ],
  'an outcome is synced before it is told': [
    /told before its sync/,
    [play('transaction'), 'await journal.synced();', ''],
  ],
  'no intent before the last outcome is stored': [
    /promise 2.*was unknown/,
    [play('journal'), 'this.#inOrder(() => this.#store.append(intent, saved))', 'this.#store.append(intent, saved)'],
  ],
  'the check before the pack prepares': [
    /prepared after/,
    [play('launching'), /run\.confirm\(\);(\s+const turn)/, '$1'],
  ],
  "the epoch at the game's own lease": [/own lease/, [play('lease'), 'if (epoch !== this.#epoch) return;', '']],
  'a later action is no evidence for a late receipt': [FALSELY_DONE, [play('following'), ', othersMayHaveActed)', ')']],
  'the check before the intent': [/promise 4/, [play('launching'), /run\.confirm\(\);(\s+admit\()/, '$1']],
  'the check after the sync': [/promise 4/, [play('launching'), /(intentSynced\(\);\s+)run\.confirm\(\);/, '$1']],
  'a late outcome is synced before it is told': [/told before its sync/, [play('journal'), 'await this.synced();', '']],
  'a queued frame is taken back': [/promise 4/, [play('following'), 'flight.delivery.withdraw();', '']],
  'saved state is rolled back': [
    /never committed/,
    [play('launching'), /await prepared\.discard\(\);\s+throw error;/, 'throw error;'],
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
  'a cancelled reply is not shown': [UNSEEN, [play('seat'), 'reply.retract?.();', '']],
  'steps stop at a reveal': [/ran blind/, [play('sequence'), 'if (run.cursor.revealed)', 'if (false)']],
  'steps stop at a failure': [
    /ran although/,
    [play('sequence'), "result.outcome !== 'done' || result.stop", 'result.stop'],
  ],
  'parallel writes stop at a failure': [/ran although/, [play('jobs'), 'if (!ok) throw', 'if (false) throw']],
  'parallel writes stop at a reveal': [
    /ran blind/,
    [play('jobs'), 'before.run.cursor.revealed && !run.options.blind', 'false'],
  ],
  'a restart is no evidence': [FALSELY_DONE, [play('settling'), 'sight.connection !== checked.connection', 'false']],
  'a new world is no evidence': [FALSELY_DONE, [play('settling'), 'sight.world !== checked.world', 'false']],
  'a lost link is not a refusal': [
    /called refused|ledger says refused/,
    [play('settling'), 'detail.unsent ?', 'true ?'],
  ],
  'resolving needs a look': [/without looking/, [play('seat'), '!halt.observers.has(mailboxOf(caller))', 'false']],
  'a lease expires': [/could not resume/, [play('lease'), /this\.#cancelExpiry = this\.#clock\.after.*/, '']],
  'a history takes up what a crash kept out': [
    /history: \S+ has the actions/,
    [play('match/history'), 'entriesAfter(this.#totals.lastEntry)', '[]'],
  ],
  'another id begins another match': [
    /history: match \d+ of world/,
    [play('match/table'), 'key !== match.key', 'false'],
  ],
};

const OF_THE_PORT = {
  'the second admit': [UNSEEN, [play('launching'), 'admit(run, call, checked);', '']],
  "the table's read lock": [
    /was shown, but never committed/,
    [play('state-reader'), /this\.#?table\.reads\.run\(async/, '((read) => read())(async'],
  ],
  'the world at the send': [/knew to be new/, [PACK_GAME, /checked\.world !== [\w.#]+/, 'false']],
  'the connection at the send': [/another connection/, [PACK_GAME, ' || checked.connection !== connection.count', '']],
  'a read is of one connection': [/another connection/, [PACK_GAME, 'if (count !== connection.count)', 'if (false)']],
  'a reset begins a new world': [
    /promise 3|called done|ledger says done/,
    [PACK_GAME, "reports.includes('reset')", 'false'],
  ],
  'a state is taken in before the reset that follows it': [
    /promise 3/,
    ['host/runner/runner.ts', 'this.#arrived(message),', 'this.#receive(message),'],
  ],
  'a push that comes before a watch begins': [
    /although nothing was lost/,
    [play('state-reader'), 'unread[0] ? this.#changesBefore.get(unread[0]) : this.#changes', 'this.#changes'],
  ],
  'a push that comes during a read': [/although nothing was lost/, [play('state-reader'), 'this.#changes++;', '']],
  'a push wakes a watch': [
    /although nothing was lost/,
    [play('state-reader'), 'for (const sleeper of this.#sleepers) sleeper.wake();', ''],
  ],
  'the runner is given back its saved state': [
    /never committed/,
    [PACK_GAME, /await supervisor\.call\('adopt', \{ saved.*/, ''],
  ],
  'a committed move is what the next runner starts from': [
    /ledger says done|called done|ran although/,
    [PACK_GAME, 'memory.committed(saved);', ';'],
  ],
};

const OF_A_TABLE = {
  'a state that is rendered anew keeps its age': [
    /goes back to an old world/,
    [play('following'), 'anew.order = sight.order;', ';'],
  ],
  'an old state does not move the match': [
    /goes back to an old world/,
    [play('match/table'), ' && sign.order >= this.#newestSign', ''],
  ],
  "the table's write lock": [
    /table:/,
    [play('transaction'), 'run.parts.table.writes.run(() => attempt(run, asked, true))', 'attempt(run, asked, true)'],
  ],
  "a state at rest is old after another seat's action": [
    /table: \S+ acted on a state/,
    [play('looking'), ' && sight?.intents === parts.table.intents', ''],
  ],
};

/** Some removals show only when a few faults meet. Schedules with those faults alone find them sooner. */
const FAULTS_FOR = {
  'a state that is rendered anew keeps its age': ['slow conclusion', 'new world', 'new world after a read'],
  "the epoch at the game's own lease": ['takeover', 'slow hook'],
  'a later action is no evidence for a late receipt': ['late receipt', 'ignored action'],
  'a late outcome is synced before it is told': ['late receipt', 'slow sync'],
  'a takeover outlasts a restart': ['takeover', 'kill'],
  "the table's read lock": ['slow runner', 'failed write', 'cancellation'],
  'the second admit': ['new world with a read'],
  'an old state does not move the match': ['slow sync', 'new world', 'new world after a read'],
};

const listed = (safeguards, only) =>
  Object.entries(safeguards).map(([name, [caughtAs, ...edits]]) => ({
    name,
    caughtAs,
    edits,
    only,
    faults: FAULTS_FOR[name],
  }));

export const SAFEGUARDS = [...listed(OF_A_SEAT), ...listed(OF_THE_PORT, 'real'), ...listed(OF_A_TABLE, 'table')];
