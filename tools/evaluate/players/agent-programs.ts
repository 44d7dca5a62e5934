import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { isObject, type JsonObject } from '../../../core/util/json.ts';
import type { Environment } from '../../../host/processes/environment.ts';
import { readIfPresent } from '../../../host/storage/files.ts';

/** How each vendor's agent is run headless, with one MCP server and neither a shell nor files. */

interface Launch {
  prompt: string;
  server: { command: string; args: string[]; env: Record<string, string> };
  /** An empty folder, in which it runs. */
  dir: string;
  env: Environment;
}

interface AgentProgram {
  program: string;
  prepare(launch: Launch): { args: string[]; env?: Environment };
  /** The whole match's tokens, if this line of its output tells them. */
  tokensIn(event: JsonObject): number | undefined;
}

function sumOf(figures: unknown, ...names: string[]): number {
  return names.reduce((sum, name) => sum + ((isObject(figures) && Number(figures[name])) || 0), 0);
}

const claudeCode: AgentProgram = {
  program: 'claude',
  prepare: ({ prompt, server }) => ({
    args: [
      ['-p', prompt, '--output-format', 'json', '--no-session-persistence'],
      ['--strict-mcp-config', '--mcp-config', JSON.stringify({ mcpServers: { gamehost: server } })],
      ['--setting-sources', '', '--allowedTools', 'mcp__gamehost', '--tools', '', '--disable-slash-commands'],
    ].flat(),
  }),
  tokensIn: ({ type, usage }) =>
    type === 'result'
      ? sumOf(usage, 'input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens')
      : undefined,
};

const CODEX_FEATURES = [
  ['shell_tool', 'unified_exec', 'view_image', 'image_generation', 'goals', 'sleep_tool'],
  ['browser_use', 'computer_use', 'tool_suggest', 'plugins', 'apps'],
].flat();

/** The user's config.toml stays in force, since it says which model to reach and how. Its own servers do not. */
function otherCodexServers(env: Environment): string[] {
  const config = readIfPresent(join(env.CODEX_HOME || join(homedir(), '.codex'), 'config.toml'));
  return Object.keys(parse(new TextDecoder().decode(config)).mcp_servers ?? {}).filter((name) => name !== 'gamehost');
}

const codex: AgentProgram = {
  program: 'codex',
  prepare({ prompt, server, env }) {
    const ours = {
      command: server.command,
      args: server.args,
      'env.GAMEHOST_HOME': server.env.GAMEHOST_HOME,
      enabled: true,
      required: true,
      default_tools_approval_mode: 'approve',
    };
    const overrides = [
      ...Object.entries(ours).map(([key, value]) => `mcp_servers.gamehost.${key}=${JSON.stringify(value)}`),
      ...otherCodexServers(env).map((name) => `mcp_servers.${name}.enabled=false`),
      'web_search="disabled"',
      'agents.enabled=false',
    ];
    return {
      args: [
        ['exec', prompt, '--json', '--ephemeral', '--skip-git-repo-check', '-s', 'read-only'],
        ...overrides.map((override) => ['-c', override]),
        ...CODEX_FEATURES.map((feature) => ['--disable', feature]),
      ].flat(),
    };
  },
  tokensIn: ({ type, usage }) =>
    type === 'turn.completed' ? sumOf(usage, 'input_tokens', 'output_tokens') : undefined,
};

const GEMINI_POLICY = `[[rule]]
toolName = "*"
decision = "deny"
priority = 900

[[rule]]
toolName = "*"
mcpName = "gamehost"
decision = "allow"
priority = 950
`;

const gemini: AgentProgram = {
  program: 'gemini',
  prepare({ prompt, server, dir }) {
    const [folder, policy] = [join(dir, '.gemini'), join(dir, '.gemini', 'policy.toml')];
    mkdirSync(folder);
    writeFileSync(policy, GEMINI_POLICY);
    writeFileSync(
      join(folder, 'settings.json'),
      JSON.stringify({ mcpServers: { gamehost: { ...server, trust: true } } }),
    );
    return {
      args: [
        '-p',
        prompt,
        '-o',
        'stream-json',
        '-e',
        'none',
        '--allowed-mcp-server-names',
        'gamehost',
        '--policy',
        policy,
      ],
      env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    };
  },
  tokensIn: ({ type, stats }) => (type === 'result' ? sumOf(stats, 'total_tokens') : undefined),
};

export const AGENTS = { 'claude-code': claudeCode, codex, gemini };

export type AgentName = keyof typeof AGENTS;

export function isAgent(name: string): name is AgentName {
  return Object.hasOwn(AGENTS, name);
}
