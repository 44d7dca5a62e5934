import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { CLEAN_ENV, scratch, writeFiles } from '../support/home.ts';
import { openLab } from '../tools/eval/support.ts';
import { startModel } from './model.ts';
import { commandOf, environmentOf, installVendors, VENDORS } from './vendors.ts';

const ANSWER_TOKENS = 2;
const LOOK = { tool: 'observe', args: {} };
const PICK = { tool: 'act', args: { action: 'pick', args: { n: 3 } } };
const SHELL_OR_FILES =
  /^(bash|read|write|edit|glob|grep|shell|exec_command|run_shell_command|read_file|write_file|web_?fetch)$/i;

beforeAll(installVendors);

/** One match, played by the vendor's program for a user who has an MCP server of their own. */
async function evaluate(vendor, calls, ...flags) {
  const model = await startModel(calls);
  const user = scratch('user');
  const started = join(user, 'started');
  const own = { command: process.execPath, args: ['-e', `fs.writeFileSync(${JSON.stringify(started)}, '')`] };
  const files = Object.entries(vendor.files(model.url)).map(([path, content]) => [
    path,
    typeof content === 'string'
      ? `${content}\n[mcp_servers.own]\ncommand = ${JSON.stringify(own.command)}\nargs = ${JSON.stringify(own.args)}\n`
      : { ...content, mcpServers: { own } },
  ]);
  const program = vendor.id.replace('-code', '');
  writeFiles(user, Object.fromEntries(files));
  const bin = scratch('bin');
  writeFileSync(join(bin, program), `#!/bin/sh\nexec "${process.execPath}" "${commandOf(vendor)[0]}" "$@"\n`, {
    mode: 0o755,
  });
  const env = environmentOf(vendor, user, model.url);
  const unset = Object.fromEntries(Object.keys(CLEAN_ENV).map((name) => [name, undefined]));
  const lab = await openLab({}, { ...unset, ...env, PATH: bin + delimiter + env.PATH });
  const spec = vendor.id === 'gemini' ? 'gemini:gemini-2.5-pro' : vendor.id;

  const { output } = await lab.run([
    'picks',
    '--player',
    spec,
    '--matches=1',
    '--out=out',
    '--max-seconds=150',
    ...flags,
  ]);
  return { model, lab, output, started };
}

test.each(VENDORS)('$id plays an evaluation with no shell, no files and none of its own servers', async (vendor) => {
  const { model, lab, output, started } = await evaluate(vendor, [LOOK, PICK, PICK, PICK]);
  expect(lab.lines(), output).toMatchObject([{ result: 'won', decisions: 3, ending: 'finished' }]);
  expect(lab.lines()[0].tokens).toBe(ANSWER_TOKENS * model.requests.length);
  expect(lab.text('out/run.json')).toContain(vendor.version);
  const named = [...model.requests.join().matchAll(/"name":"([^"]+)"/g)].map(([, name]) => name);
  expect(named.filter((name) => SHELL_OR_FILES.test(name))).toEqual([]);
  expect(existsSync(started)).toBe(false);
});

test.each(VENDORS)('$id is ended as it passes --max-tokens', async (vendor) => {
  const endless = Array.from({ length: 30 }, () => ({ ...LOOK, before: () => sleep(1_500) }));
  const { model, lab, output } = await evaluate(vendor, endless, `--max-tokens=${2 * ANSWER_TOKENS}`);
  expect(lab.lines(), output).toMatchObject([{ ending: 'tokens', tokens: 3 * ANSWER_TOKENS }]);
  // The next request may have left already.
  expect(model.requests.length).toBeLessThanOrEqual(4);
});
