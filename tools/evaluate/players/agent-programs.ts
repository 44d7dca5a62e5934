import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import type { Environment } from '../../../host/processes/environment.ts';
import { readIfPresent } from '../../../host/storage/files.ts';
import { claudeMeter, codexMeter, geminiMeter, type TokenMeter } from './token-meters.ts';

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
  /** Its log is its error output, or the file `log`. */
  prepare(launch: Launch): { args: string[]; env?: Environment; log?: string };
  meter(): TokenMeter;
}

const claudeCode: AgentProgram = {
  program: 'claude',
  prepare: ({ prompt, server }) => ({
    args: [
      ['-p', prompt, '--no-session-persistence'],
      ['--output-format', 'stream-json', '--verbose', '--include-partial-messages'],
      ['--strict-mcp-config', '--mcp-config', JSON.stringify({ mcpServers: { gamehost: server } })],
      ['--setting-sources', '', '--allowedTools', 'mcp__gamehost', '--tools', '', '--disable-slash-commands'],
    ].flat(),
  }),
  meter: claudeMeter,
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
      // Only its log tells each answer's tokens. This part of it has no prompts and no account.
      env: { RUST_LOG: 'error,codex_otel.trace_safe=info' },
    };
  },
  meter: codexMeter,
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
    const log = join(folder, 'telemetry.log');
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
      env: {
        GEMINI_CLI_TRUST_WORKSPACE: 'true',
        // Only its telemetry tells each answer's tokens. With a file to write to, it sends that nowhere.
        GEMINI_TELEMETRY_ENABLED: 'true',
        GEMINI_TELEMETRY_TARGET: 'local',
        GEMINI_TELEMETRY_LOG_PROMPTS: 'false',
        GEMINI_TELEMETRY_OUTFILE: log,
      },
      log,
    };
  },
  meter: geminiMeter,
};

export const AGENTS = { 'claude-code': claudeCode, codex, gemini };

export type AgentName = keyof typeof AGENTS;

export function isAgent(name: string): name is AgentName {
  return Object.hasOwn(AGENTS, name);
}
