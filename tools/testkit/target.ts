import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import { mainLinkOf, traitsOf } from '../../core/packaging/link-traits.ts';
import { MANIFEST_FILE } from '../../core/packaging/lock.ts';
import { explicitSettings } from '../../core/packaging/settings.ts';
import { RISKY_KINDS } from '../../core/play/permissions.ts';
import { fault } from '../../core/protocol/errors.ts';
import { withSystemNames } from '../../core/protocol/variables.ts';
import type { JsonObject } from '../../core/util/json.ts';
import type { Draft } from '../author/lend.ts';
import type { GameOptions, StandIn } from './options.ts';
import { ownerDenials } from './owner-denials.ts';

/** What a test plays. */
export interface Target {
  kind: 'in-process' | 'stand-in' | 'recording' | 'launched game' | 'real game';
  /** Each `start` gives a new game, and cheaply. */
  isRenewable: boolean;
  env?: GameOptions['env'];
  /** What the owner denies on the real game. */
  denied?: string[];
  start(): Promise<Start>;
}

export interface Start extends StandIn {
  draft: Draft;
  /** The host has to launch the game. */
  launches?: boolean;
}

const WAYS_TO_TEST = `Nothing says what to play instead of the real game, so nothing was run. Use one of:
  "standIn" in ${MANIFEST_FILE}, as in the templates
  --stand-in, with --set settings that point at a running stand-in
  --replay FILE, a recording
  --launch, to start the real game and run the flows
  --real, to play at random on the real game that is running`;

const WAYS_TO_TEST_A_PROGRAM = `Nothing says that the pack's program may be played at random, so nothing was run. Use one of:
  "standIn": {} in ${MANIFEST_FILE}, if random play can do no harm there
  "standIn" with a "command" to start in its place, as in the templates
  --replay FILE, a recording
  --launch, to start the real program and run the flows
  --real, to start the real program and play at random`;

export function targetOf(draft: Draft, { standIn, replay, launch, real, settings = {}, env }: GameOptions): Target {
  const { manifest } = draft;
  if ([standIn, replay, launch, real].filter(Boolean).length > 1)
    throw fault('USAGE', 'Choose one of --stand-in, --replay, --launch and --real.');
  explicitSettings(manifest, { set: settings }, true);
  const main = mainLinkOf(manifest);
  const hasOwnGame = main ? traitsOf(main).ownsProgram : !manifest.launch;
  const fixed = (kind: Target['kind'], start: Partial<Start> = {}): Target => ({
    kind,
    isRenewable: kind === 'in-process',
    start: async () => ({ draft, ...start }),
  });
  const asOwner = (given = process.env) => {
    const variables = withSystemNames(given);
    return { env: variables, denied: ownerDenials(manifest, variables) };
  };
  if (replay) return fixed('recording', { settings: { replay: resolve(replay), allow: RISKY_KINDS } });
  if (launch) return { ...fixed('launched game', { launches: !hasOwnGame }), ...asOwner(env) };
  if (real) return { ...fixed('real game'), ...asOwner(env) };
  if (standIn === true) {
    if (Object.keys(settings).length > 0) return fixed('stand-in');
    throw fault(
      'USAGE',
      'Give the settings that point at the stand-in, such as --set port=4000: the defaults reach the real game.',
    );
  }
  if (standIn) return { kind: 'stand-in', isRenewable: true, start: async () => ownStandIn(draft, await standIn()) };
  if (manifest.standIn) return { kind: 'stand-in', isRenewable: true, start: () => declaredStandIn(draft) };
  if (!main && !manifest.launch) return fixed('in-process');
  throw fault('USAGE', hasOwnGame ? WAYS_TO_TEST_A_PROGRAM : WAYS_TO_TEST);
}

function ownStandIn(draft: Draft, standIn: StandIn): Start {
  return { draft, settings: standIn.settings, stop: () => standIn.stop?.() };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function declaredStandIn(draft: Draft): Promise<Start> {
  const { standIn = {}, links = {} } = draft.manifest;
  // The author's own folder, where a stand-in finds the packages that it needs.
  const values: JsonObject = { freePort: await freePort(), node: process.execPath, packDir: resolve(draft.dir) };
  const fillText = (text: string) => text.replace(/\{(freePort|node|packDir)\}/g, (_, name) => String(values[name]));
  const fill = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(fill) : typeof value === 'string' ? fillText(value) : value;
  const settings = Object.fromEntries(Object.entries(standIn.settings ?? {}).map(([key, value]) => [key, fill(value)]));
  const command = standIn.command?.map(fillText);
  const [name = '', main] = Object.entries(links)[0] ?? [];
  if (!command) return { draft, settings };
  if (!main || !traitsOf(main).ownsProgram)
    return { draft, settings: { ...settings, launch_command: command }, launches: true };
  const manifest = { ...draft.manifest, links: { ...links, [name]: { ...main, command } } };
  const files = new Map(draft.files).set(MANIFEST_FILE, Buffer.from(JSON.stringify(manifest)));
  return { draft: { ...draft, manifest, files }, settings };
}
