import { failureText, type Failure, type FlowResult } from '../../../core/flows/result.ts';
import type { FlowEnding } from './protocol.ts';

/** A flow as it is now. */
export interface FlowVersion {
  /** Changes with the pack, and with the file of the flow or of any that it depends on. */
  stamp: string;
  /** All that it depends on, however indirectly. */
  needs: string[];
}

/** How the flows of one seat last ended. */
export class FlowEndings {
  readonly #endings = new Map<string, FlowEnding & { stamp?: string; run: number }>();
  #runs = 0;

  /** `flows` is a run's chain, the target last. */
  note(flows: FlowResult[], failure: Failure | undefined, versionOf: (flow: string) => FlowVersion | undefined): void {
    const run = ++this.#runs;
    for (const flow of flows) {
      const { name } = flow;
      const status = failure && flow === flows.at(-1) ? 'failed' : flow.status;
      if (status === 'skipped') continue;
      const why = failure && status === 'failed' ? failureText(failure) : undefined;
      this.#endings.set(name, { status, why, run, stamp: versionOf(name)?.stamp });
    }
  }

  of(name: string, { stamp, needs }: FlowVersion): FlowEnding | undefined {
    const ending = this.#endings.get(name);
    if (!ending) return undefined;
    const { status, why, run } = ending;
    if (ending.stamp !== stamp)
      return {
        status: 'outdated',
        why: `It ${status === 'reused' ? 'was reused' : status} before the pack or a flow's file changed.`,
      };
    const broken = needs.find((need) => {
      const other = this.#endings.get(need);
      return other?.status === 'failed' && other.run > run;
    });
    return broken && status !== 'failed'
      ? { status: 'outdated', why: `${broken}, which it depends on, has failed since.` }
      : { status, why };
  }
}
