import { type FlowSource } from '../../../core/flows/flow.ts';
import { readLibrary, soundChain, type Library } from '../../../core/flows/library.ts';
import { recordedFlow } from '../../../core/flows/recorded.ts';
import type { Caller } from '../../../core/protocol/caller.ts';
import { fault, messageOf } from '../../../core/protocol/errors.ts';
import type { OperationArgs } from '../../../core/protocol/operations.ts';
import { plainReply, type Reply } from '../../../core/protocol/reply.ts';
import { decodeText } from '../../../core/schema/documents.ts';
import { isObject, type JsonObject } from '../../../core/util/json.ts';
import { counted } from '../../../core/util/text.ts';
import {
  fileIn,
  flowsBeside,
  homeFlowsDir,
  nameOfFile,
  readFlowFiles,
  readBounded,
  writeFlow,
} from '../../packs/flow-files.ts';
import type { OpenSeat } from '../../seats/seats.ts';
import { REDACTED } from '../../storage/redactor.ts';
import type { Request } from '../request.ts';
import { playedIn, playedSince } from './played.ts';

/** New flows: saved from the ledger, or imported from another tool. */

const IMPORT_BYTES = 64 * 1024 * 1024;
const HEADER_FIELDS = ['description', 'kind', 'tags', 'depends', 'requires', 'provides', 'patience'];

function draft(file: string, origin: FlowSource['origin'], content: object): FlowSource {
  return { name: nameOfFile(file), origin, file, bytes: Buffer.from(`${JSON.stringify(content, null, 2)}\n`) };
}

/** Throws unless the draft is sound among the others and hides none of them. */
function admit(wanted: FlowSource, existing: FlowSource[], library: Library): void {
  const twin = existing.find(({ name }) => name === wanted.name);
  if (twin && wanted.origin === 'home')
    throw fault('BAD_ARGUMENTS', `The ${twin.origin} has a flow named ${wanted.name} already.`);
  soundChain(library, wanted.name);
}

/** From a shell, lists and numbers arrive as text. */
function headerOf(args: JsonObject): JsonObject {
  const fields = Object.entries(args).map(([field, value]) => {
    if (!HEADER_FIELDS.includes(field))
      throw fault('BAD_ARGUMENTS', `The args of save are ${HEADER_FIELDS.join(', ')}; not ${field}.`);
    if (typeof value !== 'string' || field === 'description' || field === 'kind') return [field, value];
    if (field === 'patience') return [field, Number(value)];
    return [field, field === 'requires' || field === 'provides' ? [value] : value.split(/\s*,\s*/)];
  });
  return Object.fromEntries(fields) as JsonObject;
}

export async function saveFlow(
  { services: { home, ledger } }: Request,
  { name: game, seat, instance, caller }: OpenSeat & { caller: Caller },
  { name, match, from, args = {}, file }: OperationArgs<'flow'> & { file?: string },
): Promise<Reply> {
  if (file === undefined && !name) throw fault('USAGE', 'save needs a name for the flow.');
  const { id, read } = instance.manifest;
  const path = file ?? fileIn(homeFlowsDir(home, id), name ?? '');
  if (match && from) throw fault('USAGE', 'save takes a match or from, not both.');
  const present = seat.table.match;
  // A migrated match may hold many games, and only a state tells how the last of them began.
  if (present?.migrated && !present.start)
    await seat.glance(caller).then(
      (sight) => seat.history.saw(sight),
      () => {},
    );
  seat.history.catchUp();
  const { done, leftOut, source } = from ? playedSince(ledger, game, from) : playedIn(ledger, game, match);
  if (done.length === 0)
    throw fault('NOT_FOUND', `No action was done${from ? ` since ${from}` : ''}, so there is nothing to save.`);
  const { steps, ...header } = recordedFlow(
    instance.redactor.data(done),
    read?.mode === 'poll' || read?.mode === 'push',
  );
  const wanted = draft(path, file === undefined ? 'home' : 'file', { ...header, ...headerOf(args), steps });
  const { sources } = readFlowFiles(home, instance.pack);
  const library = readLibrary([...(file === undefined ? [] : flowsBeside(wanted)), ...sources, wanted]);
  // The file is not written yet, so its mistakes are those of the call.
  const [mistake] = library.get(wanted.name)?.findings ?? [];
  if (mistake?.file === path) throw fault('BAD_ARGUMENTS', `Nothing was saved. ${mistake.message}`);
  admit(wanted, sources, library);
  writeFlow(wanted);

  const sentences = [
    `Saved ${file ?? wanted.name}: ${counted(done.length, 'step')}, from ${source}.`,
    leftOut > 0 && `Left out ${counted(leftOut, 'action')} that did not end as done.`,
    JSON.stringify(steps).includes(REDACTED) &&
      `A secret was replaced by ${REDACTED}; make it an argument in the file.`,
  ];
  const fields = { flow: wanted.name, file: path, steps: done.length, leftOut };
  return plainReply({ ok: true, message: sentences.filter(Boolean).join(' '), fields }, game);
}

/** Each flow that is sound and has a free name is kept; the reply says why any other is not. */
export async function importFlows(
  home: string,
  { name: game, instance }: OpenSeat,
  { source, name, dir }: { source: string; name?: string; dir?: string },
): Promise<Reply> {
  const { id } = instance.manifest;
  const found = await instance.supervisor.call('importFlows', textOf(source));
  if (!found)
    throw fault(
      'NOT_SUPPORTED',
      `A gamehost flow runs as it is, and save makes one from play. Only other tools' files need import, which the pack ${id} lacks.`,
    );
  const { sources } = readFlowFiles(home, instance.pack);
  // Another tool's code cannot be imported, but the pack may have a flow of its own in its place.
  const isShipped = ([own, content]: [string, object]) =>
    isObject(content) && content.script && sources.some((flow) => flow.origin === 'pack' && flow.name === own);
  const all = Object.entries(found);
  if (all.length === 0) throw fault('BAD_FILE', `${source} holds no flows.`);
  const shipped = all.filter(isShipped).map(([own]) => own);
  const entries = all.filter((entry) => !isShipped(entry));
  if (name && entries.length > 1)
    throw fault('USAGE', `${source} holds ${entries.length} flows, so one name will not do.`);

  const refused: { name: string; reason: string }[] = [];
  const passing = <Value>(flow: string, step: () => Value): Value[] => {
    try {
      return [step()];
    } catch (error) {
      refused.push({ name: flow, reason: messageOf(error) });
      return [];
    }
  };
  const folder = dir ?? homeFlowsDir(home, id);
  const drafts = entries.flatMap(([own, content]) =>
    passing(name ?? own, () => draft(fileIn(folder, name ?? own), dir === undefined ? 'home' : 'file', content)),
  );
  const imported = drafts.flatMap((wanted) =>
    passing(wanted.name, () => {
      admit(wanted, sources, readLibrary([...drafts, ...sources, wanted]));
      writeFlow(wanted);
      return wanted.name;
    }),
  );
  const message = `Imported ${counted(imported.length, 'flow')} into ${folder}${imported.length > 0 ? `: ${imported.join(', ')}` : ''}.`;
  const lines = refused.map((flow) => `Not imported: ${flow.name}. ${flow.reason}`);
  if (shipped.length > 0)
    lines.unshift(
      `Not needed: ${shipped.join(', ')}. The pack has its own flow in place of each such script, so run that.`,
    );
  const ok = refused.length === 0;
  const outcome = ok ? undefined : imported.length > 0 ? 'partial' : 'refused';
  return plainReply(
    { ok, outcome, ...(!ok && { code: 'BAD_FILE' }), message, lines, fields: { imported, refused, shipped } },
    game,
  );
}

function textOf(path: string): string {
  const bytes = readBounded(path, IMPORT_BYTES);
  try {
    return decodeText(bytes);
  } catch {
    throw fault('BAD_FILE', `${path} is not UTF-8 text.`);
  }
}
