import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI_FILE } from '../../host/paths.ts';

/** `npm run test:conformance`: the official MCP scenarios against `gamehost serve`. */

const SUITE = '@modelcontextprotocol/conformance@0.1.16';
/** The others call tools, prompts and resources that only the suite's own sample server has. */
const SCENARIOS = [
  'server-initialize',
  'ping',
  'tools-list',
  'resources-list',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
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

function runScenario(url, scenario, cwd) {
  const words = [
    'exec',
    '--yes',
    '--package',
    SUITE,
    '--',
    'conformance',
    'server',
    '--url',
    url,
    '--scenario',
    scenario,
  ];
  return new Promise((resolve) =>
    execFile(process.execPath, [process.env.npm_execpath, ...words], { cwd }, (error, stdout, stderr) => {
      const [tally, passed, total] = /Passed: (\d+)\/(\d+).*/.exec(stdout) ?? [];
      resolve({ ok: !error && Number(passed) > 0 && passed === total, tally, output: stdout + stderr });
    }),
  );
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
  for (const scenario of SCENARIOS) {
    const { ok, tally, output } = await runScenario(url, scenario, home);
    console.log(ok ? `ok   ${scenario}: ${tally}` : `FAIL ${scenario}\n${output}`);
    if (!ok) process.exitCode = 1;
  }
} finally {
  serving.kill();
  gamehost('stop');
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
