import { availabilityOf, type Availability } from '../../../core/flows/availability.ts';
import { defaultsOf, type Flow } from '../../../core/flows/flow.ts';
import { factsOf } from '../../../core/observation/conditions.ts';
import { observationOf } from '../../../core/observation/render.ts';
import { Actions } from '../../../core/play/actions.ts';
import type { Seat } from '../../../core/play/seat.ts';
import type { Caller } from '../../../core/protocol/caller.ts';
import { messageOf } from '../../../core/protocol/errors.ts';
import { paged, partOf } from '../../../core/protocol/paging.ts';
import type { Reply } from '../../../core/protocol/reply.ts';
import { shapeOf } from '../../../core/schema/tool-schema.ts';
import { indented } from '../../../core/util/text.ts';
import type { FlowFiles } from '../../packs/flow-files.ts';
import { systemClock } from '../../processes/clock.ts';

const READ_MS = 10_000;

function obstaclesTo(seat: Seat, caller: Caller): string[] {
  try {
    seat.lease.admit(caller);
    seat.journal.refuseIfHalted();
    return [];
  } catch (error) {
    return [messageOf(error)];
  }
}

function flowLine(flow: Flow, { available, reasons, holds }: Availability, blocked: boolean): string {
  const { name, kind, origin, depends, description, input } = flow;
  const defaults = defaultsOf(flow);
  const shape = flow.findings.length > 0 ? '{}' : shapeOf(input);
  const about = [kind, origin !== 'pack' && origin, depends.length > 0 && `after ${depends.join(', ')}`];
  const parts = [
    `${name} (${about.filter(Boolean).join('; ')}):`,
    available === false ? 'cannot run.' : !blocked && available && (holds ? 'holds already.' : 'can run.'),
    description,
    shape !== '{}' && `Args ${shape}`,
    Object.keys(defaults).length > 0 && `default ${JSON.stringify(defaults)}`,
  ];
  return indented([parts.filter(Boolean).join(' '), ...reasons].join('\n'));
}

/** `asked` narrows the list to names that contain it, and may end in `#2` for a further part. */
export async function listFlows(
  seat: Seat,
  caller: Caller,
  { library, ignored }: FlowFiles,
  asked = '',
): Promise<Reply> {
  const { name: wanted, part } = partOf(asked || '*');
  const flows = [...library.values()].filter(({ name }) => wanted === '*' || name.includes(wanted));
  const obstacles = obstaclesTo(seat, caller);
  const unreadable: string[] = [];
  const deadline = Math.min(caller.deadline, systemClock.now() + READ_MS);
  const reading = flows.length > 0 ? seat.glance({ ...caller, deadline }) : undefined;
  const view = (await reading?.catch((error: unknown) => void unreadable.push(messageOf(error))))?.view;
  const actions = new Actions(seat.game.manifest.actions, view?.actions, caller.permits);
  const facts = view && factsOf(observationOf(view, actions, [], Date.now()));
  const situation = { facts, actions, open: !view || view.actions !== undefined };
  const judged = flows.map((flow) => ({ flow, own: availabilityOf(library, flow, situation) }));

  const listed = judged.map(({ flow, own }) => {
    const { name, kind, description, tags, origin, script, depends, requires, provides, input, steps } = flow;
    const described = { name, kind, description, tags, origin, script, depends, requires, provides, input };
    const reasons = [...own.reasons, ...obstacles, ...unreadable];
    return {
      ...described,
      steps: steps.length,
      ...own,
      available: obstacles.length > 0 ? false : own.available,
      reasons,
    };
  });
  const notices = [
    ...obstacles.map((why) => `No flow can run now: ${why}`),
    ...unreadable.map((why) => `The game cannot be read, so it is not known what can run: ${why}`),
    ...ignored.map((why) => `Ignored: ${why}`),
  ];
  const lines = [
    ...notices.map((notice) => `! ${indented(notice)}`),
    ...judged.map(({ flow, own }) => flowLine(flow, own, obstacles.length > 0)),
    ...(flows.length === 0 ? ['There is no such flow yet; op=save makes one from what was played.'] : []),
  ];
  return {
    body: { ok: true, game: seat.name, flows: listed, ...(notices.length > 0 && { notices }) },
    text: paged(lines.join('\n'), part, `name=${wanted}`),
  };
}
