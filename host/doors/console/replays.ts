import { Hono, type Context } from 'hono';
import { fault } from '../../../core/protocol/errors.ts';
import { exportAs } from '../../operations/replays/export.ts';
import { matchList } from '../../operations/replays/list.ts';
import { formatsOf, overviewOf } from '../../operations/replays/overview.ts';
import { pageOf } from '../../operations/replays/pages.ts';
import { openReplay, requestOf } from '../../operations/replays/replay.ts';
import type { Services } from '../../operations/services.ts';
import type { Client } from '../../seats/client.ts';

function countIn(context: Context, name: string): number | undefined {
  const text = context.req.query(name);
  if (text && !/^\d{1,12}$/.test(text)) throw fault('USAGE', `${name} is a whole number.`);
  return text ? Number(text) : undefined;
}

/** The list of matches, what their player reads, and their files. */
export function replayRoutes(services: Services, client: Client): Hono {
  const requestIn = ({ req }: Context) => requestOf(services, client, req.raw.signal);
  const replayOf = (context: Context) =>
    openReplay(requestIn(context), context.req.query('match') ?? '', context.req.query('seat'));
  return new Hono()
    .get('/list', (context) =>
      context.json(matchList(services.ledger, context.req.query('game'), countIn(context, 'before'))),
    )
    .get('/overview', async (context) => {
      const replay = await replayOf(context);
      return context.json(await overviewOf(replay, await formatsOf(replay)));
    })
    .get('/page', async (context) => context.json(await pageOf(await replayOf(context), countIn(context, 'page') ?? 0)))
    .get('/screenshot', async (context) => {
      const replay = await replayOf(context);
      const kept = replay.screenshots().find(({ step }) => step === countIn(context, 'step'));
      return context.json((kept && replay.dataUrlOf(kept)) ?? null);
    })
    .get('/file', async (context) => {
      const file = await exportAs(await replayOf(context), context.req.query('format') ?? '', requestIn(context));
      return context.body(new Uint8Array(file), 200, { 'content-type': 'application/octet-stream' });
    });
}
