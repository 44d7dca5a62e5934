import { resolve } from 'node:path';
import { junitXml, type JunitCase } from '../../../core/flows/junit.ts';
import type { Failure, FlowResult } from '../../../core/flows/result.ts';
import { fault } from '../../../core/protocol/errors.ts';
import type { Reply } from '../../../core/protocol/reply.ts';
import type { JsonObject } from '../../../core/util/json.ts';
import { JUNIT_REPORT, writeOutput } from '../../../host/storage/outputs.ts';

const LOOKS_LIKE_A_FILE = /[\\/]|\.json$/;

/** Moves what only the shell can say, the paths, out of a flow call's arguments. */
export function withPaths({ source, ...args }: JsonObject, flags: JsonObject): JsonObject {
  const absolute = (path: unknown) => (typeof path === 'string' ? resolve(path) : undefined);
  const usage = (message: string) => fault('USAGE', `${message} See gamehost flow --help.`);
  if (flags.junit !== undefined && args.op !== 'run') throw usage('--junit goes with run.');
  if (args.op === 'import') {
    if (source === undefined || flags.file !== undefined)
      throw usage('It is: flow GAME import FILE [NAME] [--dir DIR].');
    return { ...args, op: undefined, shell: { source: absolute(source), dir: absolute(flags.dir) } };
  }
  if (flags.dir !== undefined) throw usage('--dir goes with import.');
  if (typeof args.name === 'string' && flags.file === undefined && LOOKS_LIKE_A_FILE.test(args.name))
    return { ...args, name: undefined, shell: { file: absolute(args.name) } };
  return {
    ...args,
    op: args.op ?? (args.name === undefined ? 'list' : undefined),
    shell: { file: absolute(flags.file) },
  };
}

function casesOf({ body, text }: Pick<Reply, 'body' | 'text'>, asked: string): JunitCase[] {
  const failure = body.failure as Failure | undefined;
  const failed = {
    message: body.message ?? 'It failed.',
    type: failure?.code ?? body.code,
    detail: text || JSON.stringify(body),
  };
  const flows = body.flows as FlowResult[] | undefined;
  if (!flows) return [{ name: asked, failure: failed }];
  const whySkipped = failure ? `${failure.flow} failed` : 'A setup that depends on it was reused';
  return flows.map(({ name, status, ms, message }) => ({
    name,
    ms,
    failure: status === 'failed' ? failed : undefined,
    skipped:
      status === 'skipped' ? whySkipped : status === 'reused' ? 'Reused: what it provides held already' : undefined,
    output: message,
  }));
}

/** One test case for each flow of the chain. A run that never began is a failure too, so CI cannot pass on it. */
export function writeJunit(path: string, { game, name, shell }: JsonObject, reply: Pick<Reply, 'body' | 'text'>): void {
  const asked = [name, (shell as JsonObject | undefined)?.file].find((part) => typeof part === 'string') ?? 'flow';
  const suite = reply.body.game ?? (typeof game === 'string' ? game : 'gamehost');
  writeOutput(path, junitXml([{ name: suite, cases: casesOf(reply, asked) }]), JUNIT_REPORT);
}
