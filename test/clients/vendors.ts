import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../support/home.ts';

/** The vendors' own command-line clients, and how each is made to talk to nothing but a model on loopback. */

const CACHE = process.env.GAMEHOST_CLIENTS_CACHE ?? join(ROOT, 'node_modules', '.cache', 'gamehost-clients');
const PROMPT = 'Play.';
const DUMMY_KEY = 'not-a-key';

const claudeCode = {
  id: 'claude-code',
  package: '@anthropic-ai/claude-code',
  version: '2.1.358',
  // Over HTTP it speaks revision 2026-07-28.
  isSessionless: true,
  // This launcher finds the native program without the package's install script.
  launcher: 'cli-wrapper.cjs',
  args: ['-p', PROMPT, '--allowedTools', 'mcp__gamehost'],
  files: () => ({ '.claude.json': { hasCompletedOnboarding: true } }),
  env: (url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
  }),
};

const codex = {
  id: 'codex',
  package: '@openai/codex',
  version: '0.177.4',
  launcher: 'bin/codex.js',
  args: ['exec', '--skip-git-repo-check', PROMPT],
  files: (url) => ({
    '.codex/config.toml': `model_provider = "scripted"
check_for_update_on_startup = false
chatgpt_base_url = "${url}"
openai_base_url = "${url}"
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", metrics_exporter = "none" }
features = { plugins = false, apps = false }

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
`,
  }),
  env: () => ({ SCRIPTED_KEY: DUMMY_KEY }),
};

const gemini = {
  id: 'gemini',
  package: '@google/gemini-cli',
  version: '0.72.0',
  launcher: 'bundle/gemini.js',
  // It hands the model a result that is marked as an error inside JSON of its own.
  refusalAs: (text) => JSON.stringify(text),
  args: ['-p', PROMPT, '--model', 'gemini-2.5-pro', '--allowed-mcp-server-names', 'gamehost'],
  files: () => ({
    '.gemini/settings.json': {
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    },
  }),
  env: (url) => ({
    GOOGLE_GEMINI_BASE_URL: url,
    GOOGLE_VERTEX_BASE_URL: url,
    CODE_ASSIST_ENDPOINT: url,
    GEMINI_API_KEY: DUMMY_KEY,
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
  }),
};

export const VENDORS = [claudeCode, codex, gemini];

export function installedVersion(vendor) {
  const manifest = join(CACHE, 'node_modules', vendor.package, 'package.json');
  return existsSync(manifest) ? JSON.parse(readFileSync(manifest, 'utf8')).version : undefined;
}

export function installVendors() {
  if (VENDORS.every((vendor) => installedVersion(vendor) === vendor.version)) return;
  if (!process.env.npm_execpath) throw new Error('Run this with: npm run test:clients');
  mkdirSync(CACHE, { recursive: true });
  const packages = VENDORS.map((vendor) => `${vendor.package}@${vendor.version}`);
  const install = ['install', '--prefix', CACHE, '--ignore-scripts', '--no-audit', '--no-fund', ...packages];
  execFileSync(process.execPath, [process.env.npm_execpath, ...install], { cwd: CACHE, stdio: 'inherit' });
}

export function commandOf(vendor) {
  return [join(CACHE, 'node_modules', vendor.package, vendor.launcher), ...vendor.args];
}

/** Made from nothing, so that no variable of this machine reaches a client. */
export function environmentOf(vendor, userHome, url) {
  const system = process.platform === 'win32' ? { SystemRoot: 'C:\\Windows' } : {};
  return {
    ...system,
    PATH: dirname(process.execPath),
    HOME: userHome,
    USERPROFILE: userHome,
    TMPDIR: userHome,
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
    NO_PROXY: '127.0.0.1,localhost',
    AWS_EC2_METADATA_DISABLED: 'true',
    METADATA_SERVER_DETECTION: 'none',
    ...vendor.env(url),
  };
}
