import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist', 'cli.cjs');

// The user's own settings must not reach a test, and extra certificates only slow every process down.
const { NODE_EXTRA_CA_CERTS: _certificates, ...inherited } = process.env;
export const CLEAN_ENV = Object.fromEntries(
  Object.entries(inherited).filter(
    ([name]) => !/^(GAMEHOST_|npm_|(CLAUDE_CONFIG_DIR|CODEX_HOME|GEMINI_CLI_HOME|XDG_CONFIG_HOME)$)/.test(name),
  ),
);

/** Runs the built command. Never rejects: look at `code`. */
export function gamehost(args, { env = {}, cwd, input = '', cli = CLI } = {}) {
  return new Promise((resolve) => {
    const options = { env: { ...CLEAN_ENV, ...env }, cwd, maxBuffer: 2 ** 28 };
    const child = execFile(process.execPath, [cli, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr, output: stdout + stderr }),
    );
    child.stdin.on('error', () => {}).end(input);
  });
}
