import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, parse, resolve } from 'node:path';
import { fault, messageOf } from '../../../core/protocol/errors.ts';
import { didYouMean } from '../../../core/util/suggest.ts';
import type { Environment } from '../../../host/processes/environment.ts';
import { digestOf, type Entrant, type Fixture, type Run } from '../run.ts';
import { AGENTS, isAgent, type AgentName } from './agent-programs.ts';
import { commandFor, versionOf } from './program.ts';

export type ModelSpec = { kind: 'model'; model: string; url: string; key?: string };
export type AgentSpec = { kind: 'agent'; agent: AgentName; words: string[]; model?: string };
export type PlayerSpec =
  | { kind: 'random' }
  | { kind: 'module'; file: string }
  | { kind: 'command'; words: string[] }
  | ModelSpec
  | AgentSpec;

/** A player that its owner has named with `--player`. */
export interface OwnedPlayer extends Entrant {
  spec: PlayerSpec;
}

const NAMED = /^([\p{L}\p{N}_][\p{L}\p{N}_. +-]{0,39})=(.*)$/su;
const MODULE = /\.[cm]?[jt]s$/i;
const SCRIPT = /\.([cm]?[jt]s|py|sh|rb|lua|pl|ps1|jar)$/i;
const KINDS = ['random', ...Object.keys(AGENTS)];

const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

export async function ownedPlayers(written: string[], env: Environment): Promise<OwnedPlayer[]> {
  const players: OwnedPlayer[] = [];
  const isTaken = (name: string) => players.some((player) => player.name === name);
  for (const text of written) {
    const [, given, spec = text] = (!isFile(text) && NAMED.exec(text)) || [];
    if (given && isTaken(given)) throw fault('USAGE', `Two players are named ${given}.`);
    const player = await playerIn(spec, given, env);
    let name = given ?? player.name;
    for (let number = 2; isTaken(name); number++) name = `${player.name}-${number}`;
    players.push({ ...player, name });
  }
  return players;
}

/** How this owner runs the players of a match. They are found by hash, whatever the owner calls them. */
export function specsFor({ players }: Pick<Fixture, 'players'>, run: Run, owned: OwnedPlayer[]): PlayerSpec[] {
  return players.map((name) => {
    const hash = run.players.find((entrant) => entrant.name === name)?.hash;
    const alike = owned.filter((player) => player.hash === hash);
    const found = alike.find((player) => player.name === name) ?? alike[0];
    if (!found) throw fault('NOT_ALLOWED', `It has no player with the hash of ${name}.`);
    return found.spec;
  });
}

async function playerIn(text: string, name: string | undefined, env: Environment): Promise<OwnedPlayer> {
  const [, kind = '', rest = ''] = /^([^:]*):?(.*)$/s.exec(text) ?? [];
  if (text === 'random') return { name: text, about: text, hash: digestOf(text), spec: { kind: text } };
  if (kind === 'command') return commandIn(wordsIn(rest), env);
  if (kind === 'model') return modelIn(rest, name, env);
  if (isAgent(kind)) return agentIn(kind, rest || undefined, env);
  const isPython = /\.py$/i.test(text);
  if (!isPython && !MODULE.test(text))
    throw fault(
      'USAGE',
      `A player is ${KINDS.join(', ')}, a .ts, .js or .py file, model:ID@URL or command:WORDS.${didYouMean(text, KINDS)}`,
    );
  if (!isFile(text)) throw fault('BAD_FILE', `The player ${resolve(text)} is not there.`);
  return isPython
    ? commandIn([process.platform === 'win32' ? 'python' : 'python3', text], env)
    : moduleIn(resolve(text));
}

/** The hash covers the files that the module imports, but not its packages. */
async function moduleIn(file: string): Promise<OwnedPlayer> {
  const { build } = await import('esbuild');
  const { outputFiles } = await build({
    entryPoints: [file],
    absWorkingDir: dirname(file),
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    minifyWhitespace: true,
    logLevel: 'silent',
    write: false,
  }).catch((error: unknown) => {
    throw fault('BAD_FILE', `The player ${file} cannot be loaded. ${messageOf(error)}`);
  });
  const hash = digestOf(outputFiles[0]?.text);
  return { name: parse(file).name, about: `module ${basename(file)}`, hash, spec: { kind: 'module', file } };
}

/** Quotes group words. There is no shell, so a backslash is a letter, as in a Windows path. */
function wordsIn(line: string): string[] {
  const quoted = /"([^"]*)"|'([^']*)'/g;
  if (/["']/.test(line.replace(quoted, ''))) throw fault('USAGE', 'A quote in a command: player is not closed.');
  return (line.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []).map((word) => word.replace(quoted, '$1$2'));
}

/** Its other words may hold a key, so only the script's name is recorded. */
function commandIn([program, ...args]: string[], env: Environment): OwnedPlayer {
  if (!program) throw fault('USAGE', 'command: needs a program, as in "command:python3 bot.py".');
  const words = [...commandFor(program, env), ...args];
  const script = [...args.filter((word) => SCRIPT.test(word)), ...(/[\\/]/.test(program) ? [program] : [])].find(
    isFile,
  );
  const content = script && readFileSync(script, 'latin1').replaceAll('\r\n', '\n');
  const hash = digestOf([content, args.filter((word) => word !== script), script ? '' : program]);
  const shown = script ?? program;
  return { name: parse(shown).name, about: `command ${basename(shown)}`, hash, spec: { kind: 'command', words } };
}

function modelIn(text: string, name: string | undefined, env: Environment): OwnedPlayer {
  const [, model = '', address = ''] = /^(.+?)@(https?:\/\/.+)$/is.exec(text) ?? [];
  const url = URL.parse(address);
  if (!url) throw fault('USAGE', 'A model is model:ID@URL, as in model:qwen3@http://localhost:11434/v1.');
  if (url.username || url.password)
    throw fault('USAGE', "A model's address holds no key. Put it in the variable GAMEHOST_MODEL_KEY.");
  // OpenAI's key goes nowhere but where its owner sends it already.
  const isOpenAis = url.origin === URL.parse(env.OPENAI_BASE_URL || 'https://api.openai.com')?.origin;
  const ownVariable = `GAMEHOST_MODEL_KEY_${(name ?? model).toUpperCase().replace(/\W/g, '_')}`;
  const key = env[ownVariable] || env.GAMEHOST_MODEL_KEY || (isOpenAis ? env.OPENAI_API_KEY : undefined);
  const about = `model ${model} at ${url.origin}${url.pathname.replace(/\/$/, '')}`;
  return { name: model, about, hash: digestOf(about), spec: { kind: 'model', model, url: url.href, key } };
}

async function agentIn(agent: AgentName, model: string | undefined, env: Environment): Promise<OwnedPlayer> {
  const words = commandFor(AGENTS[agent].program, env);
  const about = [agent, await versionOf(words, env), model].filter(Boolean).join(' ');
  return { name: model ?? agent, about, hash: digestOf(about), spec: { kind: 'agent', agent, words, model } };
}
