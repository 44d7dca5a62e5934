import { readFileSync } from 'node:fs';
import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { fault } from '../../../core/protocol/errors.ts';
import { plainReply, type Reply } from '../../../core/protocol/reply.ts';
import { own, type JsonObject } from '../../../core/util/json.ts';
import type { Host } from '../../operations/host.ts';
import type { Request as Call } from '../../operations/request.ts';
import { builtFile } from '../../paths.ts';
import type { Client } from '../../seats/client.ts';
import { bodyOf, checkHostAndOrigin, limitBody, refuseWithJson } from '../http/guards.ts';
import { listenFor } from '../http/listen.ts';
import { Admission, LINK_MINUTES } from './admission.ts';
import { commandsFor } from './commands.ts';
import { FlowList } from './flows.ts';
import { PERSON_NAME, type ConsoleArgs } from './protocol.ts';
import { replayRoutes } from './replays.ts';
import { settingsForm } from './settings.ts';
import { displayedPicture } from './picture.ts';
import { Transcript } from './transcript.ts';
import { Watch } from './watch.ts';

const ASSETS = [
  { path: '/', file: 'console.html', type: 'text/html' },
  { path: '/console.js', file: 'console-page.js', type: 'text/javascript' },
  { path: '/console.css', file: 'console-page.css', type: 'text/css' },
];

const [NONE, SELF] = [["'none'"], ["'self'"]];
const HEADERS = secureHeaders({
  strictTransportSecurity: false,
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    connectSrc: SELF,
    imgSrc: ['data:'],
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
  },
});

/** `gamehost console`: the owner's page, on loopback only. */
export async function openConsoleDoor(host: Host, call: Call, args: JsonObject): Promise<Reply> {
  const { port, key, setups } = args as ConsoleArgs;
  const { env, set } = call.client;
  const assets = ASSETS.map((asset) => ({ ...asset, text: readFileSync(builtFile(asset.file), 'utf8') }));
  // However many consoles are open, they are one person.
  const person: Client = { id: 'console', name: PERSON_NAME, person: true, json: true, env, set };
  const admission = new Admission(key);
  const flows = new FlowList(host.services.home);
  const transcript = new Transcript(host.services);
  const watch = new Watch(host.services, person, transcript, flows);
  const commands = commandsFor(host, person, watch);

  const app = new Hono();
  app.onError(refuseWithJson(host.services.log));
  app.use(HEADERS, checkHostAndOrigin([]), limitBody, (context, next) => {
    context.header('cache-control', 'no-store');
    return next();
  });
  for (const { path, text, type } of assets)
    app.get(path, (context) => context.body(text, 200, { 'content-type': `${type}; charset=utf-8` }));
  app.post('/api/session', async (context) =>
    context.json({ ok: true, csrf: admission.redeem(context, (await bodyOf(context)).code) }),
  );

  app.use('/api/*', admission.check);
  app.get('/api/state', (context) => context.json(watch.state(context.req.query('seat'))));
  app.get('/api/settings', (context) =>
    context.json(settingsForm(host.services, context.req.query('seat') ?? '', person)),
  );
  app.get('/api/setups', (context) => context.json(setups));
  app.get('/api/screenshot', (context) => context.json(watch.screenshot(context.req.query('seat') ?? '') ?? null));
  app.get('/api/picture', async (context) => {
    const { seat = '', view } = context.req.query();
    return context.json(await displayedPicture(host.services, watch, seat, view));
  });
  app.get('/api/section', (context) => {
    const { seat = '', name = '' } = context.req.query();
    return context.json(watch.section(seat, name));
  });
  app.route('/api/replays', replayRoutes(host.services, person));
  app.post('/api/:command', async (context) => {
    const command = own<(game: string, body: JsonObject) => Promise<Reply>>(commands, context.req.param('command'));
    const body = await bodyOf(context);
    if (!command || typeof body.game !== 'string') throw fault('USAGE', 'A command has a known name and a game.');
    return context.json((await command(body.game, body)).body);
  });

  const close = () => {
    transcript.close();
    host.leave(person);
  };
  const listening = await listenFor(call, { host: '127.0.0.1', port }, { fetch: app.fetch, close });
  // After the #, the code reaches no log, and a preview of the link cannot use it up.
  const link = `${listening.url}/#code=${admission.code}`;
  return plainReply({ ok: true, fields: { ...listening, link, minutes: LINK_MINUTES } });
}
