import { resolve } from 'node:path';
import { faultReport } from '../../core/observation/faults.ts';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import { noSuch } from '../../core/util/suggest.ts';
import { JUNIT_REPORT, refuseOtherFile, writeOutput } from '../../host/storage/outputs.ts';
import { withCodeFrame } from '../author/dev-text.ts';
import type { Draft } from '../author/lend.ts';
import { Bench } from './bench.ts';
import { dropLink } from './checks/dropped-link.ts';
import { FlowQueue } from './checks/flows.ts';
import { playAtRandom, troubleText } from './checks/play.ts';
import { SecretsCheck } from './checks/secrets.ts';
import { readDraft } from './draft.ts';
import { CHECKS, type CheckName, type TestOptions } from './options.ts';
import { failed, junitOf, passed, reportOf, skipped, type CheckResult, type TestReport } from './report.ts';
import { targetOf, type Target } from './target.ts';
import { keepTrace } from './traces.ts';

const DEFAULTS = { seed: 1, moves: 40, timeout: 300 };
const IN_ONE_GAME: CheckName[] = ['legal', 'deltas', 'size', 'reload', 'secrets'];

/** What a game showed. The function is called once the game has stopped and its recording is whole. */
type Work = (bench: Bench) => Promise<() => CheckResult[]>;

function chosenChecks({ checks, launch, flows }: TestOptions): readonly CheckName[] {
  const names = checks ?? (launch || flows ? ['flows'] : ['all']);
  const unknown = names.find((name) => name !== 'all' && !CHECKS.includes(name));
  if (unknown !== undefined) throw fault('USAGE', noSuch('check', unknown, ['all', ...CHECKS]));
  return names.includes('all') ? CHECKS : CHECKS.filter((name) => names.includes(name));
}

class Run {
  readonly results: CheckResult[] = [];
  readonly target: Target;
  readonly #draft: Draft;
  readonly #options: TestOptions;
  readonly #checks: readonly CheckName[];
  readonly #secrets = new SecretsCheck();
  #couldNotStart = false;
  #oversights?: string[];

  constructor(draft: Draft, options: TestOptions) {
    this.#draft = draft;
    this.#options = options;
    this.#checks = chosenChecks(options);
    this.target = targetOf(draft, options);
  }

  async all(): Promise<void> {
    const { seed = DEFAULTS.seed, moves = DEFAULTS.moves, timeout = DEFAULTS.timeout, flows, signal } = this.#options;
    const wants = (name: string) => this.#checks.some((check) => check === name);
    const play = { seed, moves, reloads: wants('reload') };
    const queue = new FlowQueue(this.#draft, { seed, moves, seconds: timeout, only: flows, signal });
    this.#options.progress?.(`running the UNLOCKED code in ${resolve(this.#draft.dir)} until this test ends`);
    // Flows come first, since a game that cannot be renewed is then as they expect it.
    if (wants('flows')) await this.#flows(queue);
    if (IN_ONE_GAME.some(wants)) {
      await this.#inNewGame('play', async (bench) => {
        const results = await playAtRandom(bench, play);
        // The other checks mean little if the game could not be played.
        return () => results.filter(({ name, status }) => wants(name) || (name === 'legal' && status === 'failed'));
      });
    }
    if (wants('dropped-link') && !this.#draft.manifest.links)
      this.results.push(skipped('dropped-link', 'The pack has no link.'));
    else if (wants('dropped-link')) {
      await this.#inNewGame('dropped-link', async (bench) => {
        const verdict = await dropLink(bench, play);
        return () => [verdict()];
      });
    }
    if (wants('secrets') && !this.#couldNotStart) this.results.push(this.#secrets.result());
    if (this.#oversights?.length) this.results.push(skipped('hooks', this.#oversights.join('\n')));
  }

  async #flows(queue: FlowQueue): Promise<void> {
    if (this.target.kind === 'recording')
      return void this.results.push(skipped('flows', 'A recording allows only the actions that it holds.'));
    const before = this.results.length;
    let ran = true;
    while (ran && !queue.isEmpty) {
      ran = false;
      await this.#inNewGame('flows', async (bench) => {
        const results = await queue.runIn(bench);
        ran = results.length > 0;
        return () => results;
      });
    }
    if (!this.#couldNotStart) this.results.push(...queue.leftOver());
    // A run that was for flows alone must not pass for having none.
    const verdict = this.#checks.length === 1 ? failed : skipped;
    if (this.results.slice(before).every(({ status }) => status === 'skipped'))
      this.results.push(verdict('flows', 'The pack has no flow that could run.'));
  }

  async #inNewGame(name: string, work: Work): Promise<void> {
    if (this.#couldNotStart) return;
    this.#options.progress?.(
      `${name}, on the ${this.target.kind === 'in-process' ? "pack's own game" : this.target.kind}`,
    );
    const bench = await Bench.create(this.target, this.#options);
    try {
      const results = (await this.#attempt(bench, name, work).finally(() => bench.stop()))();
      for (const { fault: found, call } of bench.faults)
        results.push(failed('game', `GAME_FAULT at ${call}: ${faultReport(found)}`));
      this.#secrets.search(bench);
      const { redactor } = this.#secrets;
      const failures = results.filter(({ status }) => status === 'failed');
      const trace = failures[0] && keepTrace(bench, failures[0].name, this.#options, redactor);
      for (const failure of failures) failure.trace = trace;
      this.results.push(...results.map((result) => ({ ...result, detail: redactor.value(result.detail) })));
    } finally {
      bench.remove();
    }
  }

  async #attempt(bench: Bench, name: string, work: Work): ReturnType<Work> {
    let stage = 'start';
    try {
      await bench.open();
      this.#oversights ??= (await bench.inspect()).oversights;
      stage = name;
      return await work(bench);
    } catch (error) {
      const detail = withCodeFrame(this.#draft.files, troubleText(error));
      this.#couldNotStart = stage === 'start';
      return () => [failed(stage, detail)];
    }
  }
}

async function resultsOf(dir: string | URL, options: TestOptions) {
  const draft = await readDraft(dir);
  if (typeof draft === 'string') return { suite: 'pack', subject: String(dir), results: [failed('check', draft)] };
  const { id, version } = draft.manifest;
  const run = new Run(draft, options);
  await run.all();
  const results = [passed('check', 'Its files are sound.'), ...run.results];
  return { suite: id, subject: `${id} ${version} (unlocked, ${run.target.kind})`, results };
}

/** The conformance run of `gamehost test`. A fault of the pack is in the report; only wrong options throw. */
export async function testPack(dir: string | URL, options: TestOptions = {}): Promise<TestReport> {
  if (options.junit) refuseOtherFile(options.junit, JUNIT_REPORT);
  const { suite, subject, results } = await resultsOf(dir, options);
  try {
    if (options.junit) writeOutput(options.junit, junitOf(suite, results), JUNIT_REPORT);
  } catch (error) {
    results.push(failed('junit', messageOf(error)));
  }
  return reportOf(subject, options.seed ?? DEFAULTS.seed, results);
}
