import { join } from 'node:path';
import { argumentsFor, type Flow } from '../../../core/flows/flow.ts';
import { soundChain } from '../../../core/flows/library.ts';
import { ChainRun } from '../../../core/flows/run.ts';
import type { ScriptRunner } from '../../../core/flows/script.ts';
import { fault, messageOf } from '../../../core/protocol/errors.ts';
import { OPERATIONS, type OperationArgs } from '../../../core/protocol/operations.ts';
import type { Reply, Report } from '../../../core/protocol/reply.ts';
import { checkArguments } from '../../../core/schema/arguments.ts';
import { canonical, isObject } from '../../../core/util/json.ts';
import { homeFlowsDir, nameOfFile, readFlowFiles, type FlowFiles } from '../../packs/flow-files.ts';
import { systemClock } from '../../processes/clock.ts';
import type { OpenSeat } from '../../seats/seats.ts';
import { refuseWatcher, seated, type Handler, type OwnerHandler, type Request } from '../request.ts';
import { noteEndings, versionsOf } from './endings.ts';
import { refuseHiddenSeeds } from './hidden-seeds.ts';
import { listFlows } from './list.ts';
import { importFlows, saveFlow } from './save.ts';

/** What only the shell may say. The paths are absolute. */
interface FromShell {
  file?: string;
  source?: string;
  dir?: string;
}

const SCHEMA = { properties: OPERATIONS.flow.properties };
/** A little under the longest delay that a timer takes. */
const UNTIL_IT_ENDS_MS = 2_000_000_000;

export const flow: Handler<'flow'> = (request, args) => serve(request, args);

/** The shell may name files, and its call lasts as long as the flow, which therefore stops when the command does. */
export const flowFromShell: OwnerHandler = (request, { shell, ...raw }) => {
  const { client, services } = request;
  if (shell !== undefined && (client.person || !isObject(shell))) throw fault('USAGE', 'Only the shell names files.');
  const { file, source, dir } = (shell ?? {}) as FromShell;
  if (!client.person) services.config.read();
  const args: OperationArgs<'flow'> = checkArguments('flow', SCHEMA, raw, 'USAGE');
  if (source !== undefined)
    return importFlows(services.home, seated(request, args.game), { source, name: args.name, dir });
  return serve(shell ? { ...request, deadline: systemClock.now() + UNTIL_IT_ENDS_MS } : request, args, file);
};

function serve(
  request: Request,
  { game, op, name, args, match, from }: OperationArgs<'flow'>,
  file?: string,
): Promise<Reply> | Reply {
  const { home } = request.services;
  const target = file === undefined ? name : nameOfFile(file);
  if (op === undefined && (target || from)) throw fault('USAGE', 'Say op: list, run or save.');
  if (op === 'run' || op === 'save') refuseWatcher(request);
  const open = seated(request, game);
  const { seat, instance, caller } = open;
  if (op === 'save') return saveFlow(request, open, { name, match, from, args, file });
  const files = readFlowFiles(home, instance.pack, file);
  if (op !== 'run') return listFlows(seat, caller, files, name);
  if (!target) throw fault('USAGE', 'run needs the name of a flow.');
  const chain = soundChain(files.library, target);
  if (!request.owner) refuseHiddenSeeds(request.services.ledger, instance.manifest.id, chain);
  const checked = argumentsFor(chain.at(-1) as Flow, args);
  const shadowed = files.ignored.filter((why) =>
    chain.some((each) => why.startsWith(`${join(homeFlowsDir(home, instance.manifest.id), each.name)}.json `)),
  );
  return seat.perform(caller, async (run) => {
    const report = await new ChainRun(run, chain, checked, scriptsOf(open)).report();
    keepEndings(request, open, report, files);
    if (shadowed.length === 0) return report;
    const lines = [...(report.lines ?? []), ...shadowed.map((why) => `Ignored: ${why}`)];
    return { ...report, lines, fields: { ...report.fields, ignored: shadowed } };
  });
}

/** For the console. The run's own report must arrive even if they cannot be stored. */
function keepEndings({ services, client }: Request, open: OpenSeat, { fields }: Report, files: FlowFiles): void {
  if (!fields?.coverage) return;
  const { name: seat, instance } = open;
  const shown = { ...fields, failure: instance.redactor.value(fields.failure) };
  try {
    services.confirmHome();
    noteEndings({ home: services.home, seat, client: client.name }, shown, versionsOf(instance.pack, files));
  } catch (error) {
    services.log.warn(messageOf(error));
  }
}

function scriptsOf({ instance, store }: OpenSeat): ScriptRunner {
  return async (name, args, play) => {
    const before = store.record().flowMemory ?? {};
    const { memory, ...end } = await instance.scripts.run(name, args, before, play);
    if (canonical(memory) !== canonical(before)) store.update({ flowMemory: memory });
    return end;
  };
}
