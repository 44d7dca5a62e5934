import { existsSync, mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { declaredProgram } from '../../../core/packaging/rights.ts';
import { fillTemplate, variablesOf } from '../../../core/packaging/settings.ts';
import { fault } from '../../../core/protocol/errors.ts';
import { variableName } from '../../../core/protocol/variables.ts';
import { own } from '../../../core/util/json.ts';
import type { Manifest } from '../../../schemas/types/manifest.js';
import type { Order } from '../../launch/folder.ts';
import { refuseUnshownLaunch } from '../../machine/allowed.ts';
import type { PackInstance } from '../../matches/pack-instance.ts';
import type { Registry } from '../../packs/registry.ts';
import type { Client } from '../../seats/client.ts';

function refuseMissingSettings({ manifest, settings }: PackInstance): void {
  const missing = (manifest.launch?.requires ?? []).filter((name) => (own(settings, name) ?? '') === '');
  if (missing.length === 0) return;
  const named = missing.map((name) => `${name} (${variablesOf(manifest, name).join(' or ')})`);
  throw fault('BAD_SETTING', `${manifest.game.name} is not launched without the setting ${named.join(' and ')}.`);
}

/** As if the client had started the game itself, but without gamehost's settings and any other game's secrets. */
function inheritedEnv({ env = process.env }: Client, others: Manifest[]): Order['env'] {
  const secrets = others.flatMap(({ settings = {} }) =>
    Object.values(settings).flatMap(({ secret, env: names = [] }) =>
      secret ? names.map((name) => variableName(name)) : [],
    ),
  );
  return Object.fromEntries(
    Object.entries(env).filter(
      ([name]) => !/^(GAMEHOST|MCP_HTTP)_/i.test(name) && !secrets.includes(variableName(name)),
    ),
  );
}

/** The owner's `launch_command` wins over the pack's hook, and that over its manifest. A call adds nothing. */
export async function orderFor(
  instance: PackInstance,
  client: Client,
  registry: Registry,
): Promise<Omit<Order, 'secrets'>> {
  refuseMissingSettings(instance);
  const { manifest, settings, cacheDir } = instance;
  const declared = manifest.launch ?? {};
  const fill = (template: string) => fillTemplate(template, instance.templateValues);
  mkdirSync(cacheDir, { recursive: true });
  const prepared = (await instance.hook('launch')) ?? {};

  const owners = settings.launch_command as string[] | undefined;
  refuseUnshownLaunch(instance, owners?.length ? { ...prepared, command: undefined } : prepared);
  const fixed = owners?.length || prepared.command ? { ...declared, command: undefined } : declared;
  const { command: usual, env } = declaredProgram(fixed, fill);
  const command = owners?.length ? owners.map(fill) : (prepared.command ?? usual);
  if (!command?.[0]) {
    const cause = `The pack does not know how to start ${manifest.game.name}, and the setting launch_command is not set.`;
    throw fault('LAUNCH_FAILED', cause);
  }
  const cwd = resolve(cacheDir, prepared.cwd ?? fill(declared.cwd ?? ''));
  if (!existsSync(cwd)) throw fault('LAUNCH_FAILED', `The folder ${cwd}, in which the game starts, does not exist.`);
  const others = registry.all().flatMap(({ id, pack }) => (id !== manifest.id && pack ? pack.manifest : []));
  return {
    command,
    cwd,
    env: { ...inheritedEnv(client, others), ...env, ...prepared.env },
  };
}
