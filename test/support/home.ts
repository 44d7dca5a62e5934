import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished } from 'vitest';
import { readFolder, verifyFolder } from '../../host/packs/folder.ts';
import { bundledFolders } from '../../host/packs/pack-folders.ts';
import { approve, pinFile } from '../../host/packs/pins.ts';
import { needsConsent } from '../../host/packs/shown-rights.ts';
import { stopHost } from '../../tools/cli/commands/stop.ts';
import { CLEAN_ENV, CLI, gamehost } from './command.ts';
import { packOnce } from './packed.ts';

export * from './command.ts';

/** A folder that is removed when the test ends. */
export function scratch(name = 'gh') {
  const dir = mkdtempSync(join(tmpdir(), `${name}-`));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

/** Writes `{path: text or JSON value}` under a folder. */
export function writeFiles(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(
      join(dir, path),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
    );
  }
  return dir;
}

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    // An orphan that has ended stays listed until the system reaps it.
    return !(existsSync(`/proc/${pid}/stat`) && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')));
  } catch {
    return false;
  }
}

function trustFirstVersion(home, dir) {
  const pack = verifyFolder(readFolder(dir));
  const { id } = pack.manifest;
  if (needsConsent(pack) && !existsSync(pinFile(home, id)) && !bundledFolders().has(id)) approve(home, id, pack.hash);
}

/**
 * A throwaway home, whose host and clients end with the test. With a `clock` from `testClock`, the time that a
 * command or an MCP call would wait is skipped.
 */
export function openHome({ config, clock, env: homeEnv = {}, dir = join(scratch(), 'home') } = {}) {
  // The doctor and connect look at the MCP clients' files, which must not be the user's own.
  const user = scratch('user');
  const env = { GAMEHOST_HOME: dir, HOME: user, USERPROFILE: user, APPDATA: user, ...homeEnv };
  const agents = [];
  const reply = (call) => clock?.skipWhile(call) ?? call;
  mkdirSync(join(dir, 'games'), { recursive: true });
  const home = {
    dir,
    env,
    configure: (value) => writeFiles(dir, { 'config.json': value }),
    run: (args, options = {}) => reply(gamehost(args, { ...options, env: { ...env, ...options.env } })),

    /** The reply of a command run with --json. */
    async json(args, options = {}) {
      const { stdout, output } = await home.run([...args, '--json'], options);
      expect(stdout, output).toMatch(/^\{/);
      return JSON.parse(stdout);
    },

    /** Packs a copy of a folder, or of `{path: content}`, elsewhere and drops it into the home as a user would, agreeing to what a first version asks for. */
    async install(
      source,
      {
        name = typeof source === 'string' ? basename(source) : source['plugin.json'].id,
        files = {},
        trust = true,
      } = {},
    ) {
      const draft = join(scratch(), name);
      if (typeof source === 'string') cpSync(source, draft, { recursive: true });
      writeFiles(draft, { ...(typeof source === 'string' ? {} : source), ...files });
      await packOnce(draft);
      const target = join(dir, 'games', name);
      rmSync(target, { recursive: true, force: true });
      if (trust) trustFirstVersion(dir, draft);
      renameSync(draft, target);
      return target;
    },

    /** A real MCP client on `gamehost mcp ...args`. */
    async mcp(args = [], options = {}) {
      const client = new Client({ name: options.name ?? 'test-agent', version: '1.0.0' });
      const transport = new StdioClientTransport({
        command: process.execPath,
        args: [options.cli ?? CLI, 'mcp', ...args],
        env: { ...CLEAN_ENV, ...env, ...options.env },
      });
      await client.connect(transport);
      agents.push(client);
      const result = (name, toolArgs = {}, callOptions = {}) =>
        reply(client.callTool({ name, arguments: toolArgs }, undefined, { timeout: 120_000, ...callOptions }));
      const text = async (...call) => (await result(...call)).content[0].text;
      return {
        client,
        transport,
        /** The whole MCP result. */
        result,
        /** The text that a model would read. */
        text,
        /** The parsed reply; start the server with --json. */
        json: async (...call) => JSON.parse(await text(...call)),
        close: () => client.close(),
      };
    },

    hostPid: () => JSON.parse(readFileSync(join(dir, 'host.json'), 'utf8')).pid,

    async killHost() {
      const pid = home.hostPid();
      process.kill(pid, 'SIGKILL');
      await expect.poll(() => isAlive(pid), { interval: 10 }).toBe(false);
    },

    stop: () => home.run(['stop']),
  };
  if (config) home.configure(config);
  onTestFinished(async () => {
    await Promise.all(agents.map((client) => client.close()));
    await stopHost(dir);
  });
  return home;
}
