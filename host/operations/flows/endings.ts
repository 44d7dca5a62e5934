import { join } from 'node:path';
import { chainOf } from '../../../core/flows/library.ts';
import { failureText, type Coverage, type Failure, type FlowResult } from '../../../core/flows/result.ts';
import { sha256 } from '../../../core/packaging/lock.ts';
import { isObject, own, type JsonObject } from '../../../core/util/json.ts';
import { shorten } from '../../../core/util/text.ts';
import type { FlowFiles } from '../../packs/flow-files.ts';
import type { StoredPack } from '../../packs/store.ts';
import { writeAtomically } from '../../storage/files.ts';
import { readHomeFile } from '../../storage/home-files.ts';

/** A flow as it is now. */
export interface FlowVersion {
  /** Changes with the pack, and with the file of the flow or of any that it depends on. */
  stamp: string;
  /** All that it depends on, however indirectly. */
  needs: string[];
}

/** How a flow last ended. It is `outdated` once that no longer says how it would end. */
export interface FlowEnding {
  status: Exclude<FlowResult['status'], 'skipped'> | 'outdated';
  why?: string;
}

export interface FlowRun {
  flow: string;
  client: string;
  at: number;
  coverage: Coverage;
}

/** How the flows of one seat last ended, whoever ran them. */
export interface FlowEndings {
  runs: number;
  flows: Record<string, FlowEnding & { stamp?: string; run: number }>;
  lastRun?: FlowRun;
}

export const NO_ENDINGS: FlowEndings = { runs: 0, flows: {} };
const WHY_CHARS = 2_000;

const fileOf = (home: string, seat: string) => join(home, 'flow-results', `${seat.replace(':', '.')}.json`);

export function versionsOf(pack: StoredPack, { library, sources }: FlowFiles): Map<string, FlowVersion> {
  const digests = new Map(sources.map(({ name, bytes }) => [name, sha256(Buffer.from(bytes))]));
  return new Map(
    [...library].map(([name, flow]) => {
      const chain = chainOf(library, flow).map((each) => each.name);
      const stamp = sha256(Buffer.from([pack.hash, ...chain.map((each) => digests.get(each))].join()));
      return [name, { stamp, needs: chain.slice(0, -1) }];
    }),
  );
}

/** With a damaged file no flow counts as passed, and the next run writes it anew. */
export function readEndings(home: string, seat: string): FlowEndings {
  const fits = (value: unknown) => isObject(value) && typeof value.runs === 'number' && isObject(value.flows);
  try {
    return readHomeFile<FlowEndings>(fileOf(home, seat), fits, 'Delete it.') ?? NO_ENDINGS;
  } catch {
    return NO_ENDINGS;
  }
}

/** `fields` are those of a run's report, whose `flows` is the chain with its target last. */
export function noteEndings(
  { home, seat, client }: { home: string; seat: string; client: string },
  fields: JsonObject,
  versions: Map<string, FlowVersion>,
): void {
  const { flows, failure, coverage } = fields as { flows: FlowResult[]; failure?: Failure; coverage: Coverage };
  const before = readEndings(home, seat);
  const run = before.runs + 1;
  const ended = flows.flatMap((flow) => {
    const status = failure && flow === flows.at(-1) ? 'failed' : flow.status;
    const why = failure && status === 'failed' ? shorten(failureText(failure), WHY_CHARS) : undefined;
    const stamp = versions.get(flow.name)?.stamp;
    return status === 'skipped' ? [] : [[flow.name, { status, why, run, stamp }] as const];
  });
  const kept = [...Object.entries(before.flows), ...ended].filter(([name]) => versions.has(name));
  const lastRun = { flow: String(fields.flow), client, at: Date.now(), coverage };
  writeAtomically(fileOf(home, seat), JSON.stringify({ runs: run, flows: Object.fromEntries(kept), lastRun }));
}

export function endingOf({ flows }: FlowEndings, name: string, { stamp, needs }: FlowVersion): FlowEnding | undefined {
  const ending = own(flows, name);
  if (!ending) return undefined;
  const { status, why, run } = ending;
  if (ending.stamp !== stamp)
    return {
      status: 'outdated',
      why: `It ${status === 'reused' ? 'was reused' : status} before the pack or a flow's file changed.`,
    };
  const broken = needs.find((need) => {
    const other = own(flows, need);
    return other?.status === 'failed' && other.run > run;
  });
  return broken && status !== 'failed'
    ? { status: 'outdated', why: `${broken}, which it depends on, has failed since.` }
    : { status, why };
}
