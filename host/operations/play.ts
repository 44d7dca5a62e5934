import { Actions } from '../../core/play/actions.ts';
import { fault } from '../../core/protocol/errors.ts';
import { failure, headline, type Reply } from '../../core/protocol/reply.ts';
import { canonical, isObject } from '../../core/util/json.ts';
import { pictureOf } from './pictures/drawn.ts';
import { pngOf } from './pictures/png.ts';
import { refuseWatcher, seated, type Handler, type Request } from './request.ts';

const ID_CHARS = 200;

export const observe: Handler<'observe'> = async (request, { game, since, section, screenshot }) => {
  const open = seated(request, game);
  const { seat, caller } = open;
  const reply = await seat.observe(caller, { since, section: section || undefined });
  if (!screenshot) return reply;
  try {
    return await withScreenshot(open, reply);
  } catch (error) {
    reply.retract?.();
    throw error;
  }
};

export const wait: Handler<'wait'> = (request, { game, until, timeout }) => {
  const { seat, caller } = seated(request, game);
  return seat.wait(caller, { until, timeout });
};

export const act: Handler<'act'> = async (request, { game, action, args, steps: listed, rev, id, blind }) => {
  refuseWatcher(request);
  // Some models fill every field, with an empty value for the ones that they do not mean.
  const steps = action && listed?.length === 0 ? undefined : listed?.map(withoutBlanks);
  if (!action === !steps) throw fault('USAGE', 'act takes either action, with args, or steps.');
  if (id && id.length > ID_CHARS) throw fault('TOO_LARGE', `An id has at most ${ID_CHARS} characters.`);
  const open = seated(request, game);
  const { seat, caller, name } = open;
  const reply = await seat.act(caller, {
    steps: steps ?? [{ action, args }],
    rev: rev || undefined,
    id: id || undefined,
    blind,
  });
  if (reply.body.screenshot) return withScreenshot(open, reply).catch((error) => withFailure(reply, error));
  return reply.body.code === 'LEASE_HELD' ? withFreeSeat(request, name, reply) : reply;
};

/** A step without the fields that were only filled in. An empty `wait` on its own waits for a decision. */
function withoutBlanks(step: unknown): unknown {
  if (!isObject(step)) return step;
  const isBlank = (field: string) => step[field] === '' || step[field] === null;
  const blanks = ['action', 'args', 'expect', 'timeout'].filter(isBlank);
  if (step.action && (isBlank('wait') || step.wait === false)) blanks.push('wait', 'timeout');
  if (!step.action && 'wait' in step && canonical(step.args) === '{}') blanks.push('args');
  return Object.fromEntries(Object.entries(step).filter(([field]) => !blanks.includes(field)));
}

async function withScreenshot({ name, game, seat, caller }: ReturnType<typeof seated>, reply: Reply): Promise<Reply> {
  const { instance, manifest } = game;
  const view = seat.reader.last?.view;
  const image = await instance.hookFor(name, 'screenshot');
  if (image) return { ...reply, image };
  const picture =
    view && (await pictureOf(instance, view, new Actions(manifest.actions, view.actions, caller.permits)));
  if (picture) {
    const { image: png, notice } = await pngOf(picture);
    return { ...(notice ? withNotice(reply, notice) : reply), image: png };
  }
  const lack = instance.supervisor.has('picture') ? 'has no picture of this view' : 'takes no screenshots';
  throw fault('NOT_SUPPORTED', `The pack ${instance.manifest.id} ${lack}.`);
}

function withNotice(reply: Reply, notice: string): Reply {
  const notices = [...((reply.body.notices as string[] | undefined) ?? []), notice];
  return { ...reply, body: { ...reply.body, notices }, text: `${reply.text}\n! ${notice}` };
}

/** The outcome of the call's other steps must still reach its caller. */
function withFailure(reply: Reply, error: unknown): Reply {
  const report = failure(error);
  return { ...reply, body: { ...reply.body, ...report }, text: `${headline(report)}\n${reply.text}` };
}

function withFreeSeat({ services: { seats } }: Request, name: string, reply: Reply): Reply {
  const free = seats.freeSeat(seats.packOf(name).manifest);
  if (!free) return reply;
  const offer = ` The seat ${free} is free: pass it as game.`;
  return {
    ...reply,
    text: reply.text + offer,
    body: { ...reply.body, message: `${reply.body.message}${offer}`, freeSeat: free },
  };
}
