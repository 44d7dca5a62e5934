// Plain JavaScript, because it runs before anything is installed.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../../..', import.meta.url));

/** npm hands these on to its scripts. They are about the outer command's target, such as a global install. */
const OUTER_CHOICE = /^npm_config_(global|location|(local_|global_)?prefix|install_links|dry_run|json|omit)$/i;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER_CHOICE.test(name)));

/** Runs npm in the clone. It prints to stderr, since stdout may be read by a program. */
export function npm(...args) {
  execFileSync(process.execPath, [process.env.npm_execpath, ...args], { cwd: root, env, stdio: ['ignore', 2, 2] });
}
