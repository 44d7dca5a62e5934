import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI_FILE } from '../../host/paths.ts';

/** `npm run test:conformance`: the official MCP scenarios against `gamehost serve`. */

const SUITE = '@modelcontextprotocol/conformance@0.2.0-alpha.12';
const IN_BOTH = ['tools-list', 'resources-list', 'server-sse-multiple-streams', 'dns-rebinding-protection'];
/** The others call tools, prompts and resources that only the suite's own sample server has. */
const SCENARIOS = {
  '2025-11-25': [...IN_BOTH, 'server-initialize', 'server-session-lifecycle', 'ping'],
  '2026-07-28': [...IN_BOTH, 'server-stateless', 'caching', 'http-header-validation', 'sep-2164-resource-not-found'],
};
/** So do these checks. */
const NEED_SAMPLES = [
  'sep-2549-prompts-list-caching-hints',
  'sep-2575-server-rejects-undeclared-capability',
  'sep-2575-missing-capability-http-400',
  'sep-2575-http-server-no-independent-requests-on-stream',
  'sep-2575-server-no-log-without-loglevel',
  'sep-2575-server-sends-tools-list-changed-on-subscription',
];

/** The suite cannot send a token. This adds one, and leaves every other header as it is. */
async function proxyWith(token, port) {
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
    const onward = request({ host: '127.0.0.1', port, path: incoming.url, method: incoming.method, headers });
    onward.on('response', (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.pipe(outgoing);
    });
    onward.on('error', () => outgoing.destroy());
    outgoing.on('close', () => onward.destroy());
    incoming.pipe(onward);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return proxy.unref();
}

/** The checks of each scenario that the revision has. The suite's exit code counts those that cannot apply too. */
async function runSuite(url, revision, cwd) {
  const results = join(cwd, revision);
  const npm = [process.env.npm_execpath, 'exec', '--yes', '--package', SUITE, '--'];
  const suite = ['conformance', 'server', '--url', url, '--spec-version', revision, '--suite', 'all', '-o', results];
  await once(spawn(process.execPath, [...npm, ...suite], { cwd, stdio: ['ignore', 'ignore', 'inherit'] }), 'exit');
  return (scenario) =>
    readdirSync(results)
      .filter((folder) => new RegExp(`^server-${scenario}-\\d{4}-`).test(folder))
      .flatMap((folder) => JSON.parse(readFileSync(join(results, folder, 'checks.json'), 'utf8')));
}

if (parseInt(process.versions.node, 10) < 22) {
  console.error(`The conformance suite needs Node 22 or later on the PATH; this is ${process.version}.`);
  process.exit(1);
}
const home = mkdtempSync(join(tmpdir(), 'gamehost-conformance-'));
const env = { ...process.env, GAMEHOST_HOME: home };
const gamehost = (...words) => execFileSync(process.execPath, [CLI_FILE, ...words, '--json'], { env }).toString();
const serving = spawn(process.execPath, [CLI_FILE, 'serve', '--host', '127.0.0.1', '--port', '0', '--json'], { env });
try {
  const { port } = JSON.parse(String(await once(serving.stdout, 'data')));
  const proxy = await proxyWith(JSON.parse(gamehost('token', 'issue', 'conformance')).token, port);
  const url = `http://127.0.0.1:${proxy.address().port}/mcp?tools=full`;
  for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
    const checksOf = await runSuite(url, revision, home);
    for (const scenario of scenarios) {
      const checks = checksOf(scenario).filter(({ id }) => !NEED_SAMPLES.includes(id));
      const passed = checks.filter(({ status }) => status === 'SUCCESS');
      const failed = checks.filter(({ status }) => status === 'FAILURE' || status === 'WARNING');
      const isOk = passed.length > 0 && failed.length === 0;
      console.log(`${isOk ? 'ok  ' : 'FAIL'} ${revision} ${scenario}: ${passed.length} checks passed`);
      for (const { id, errorMessage } of failed) console.log(`     ${id}: ${errorMessage}`);
      if (!isOk) process.exitCode = 1;
    }
  }
} finally {
  serving.kill();
  gamehost('stop');
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
