import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { CLEAN_ENV, scratch, writeFiles } from '../support/home.ts';
import { openLab } from '../tools/eval/support.ts';
import { startModel } from './model.ts';
import { commandOf, environmentOf, installVendors, VENDORS } from './vendors.ts';

const PICK = { tool: 'act', args: { action: 'pick', args: { n: 3 } } };
const SHELL_OR_FILES =
  /^(bash|read|write|edit|glob|grep|shell|exec_command|run_shell_command|read_file|write_file|web_?fetch)$/i;

beforeAll(installVendors);

test.each(VENDORS)('$id plays an evaluation with no shell, no files and none of its own servers', async (vendor) => {
  const model = await startModel([{ tool: 'observe', args: {} }, PICK, PICK, PICK]);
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

  const { output } = await lab.run(['picks', '--player', spec, '--matches=1', '--out=out', '--max-seconds=150']);
  expect(lab.lines(), output).toMatchObject([{ result: 'won', decisions: 3, ending: 'finished' }]);
  expect(lab.lines()[0].tokens).toBeGreaterThan(0);
  expect(lab.text('out/run.json')).toContain(vendor.version);
  const named = [...model.requests.join().matchAll(/"name":"([^"]+)"/g)].map(([, name]) => name);
  expect(named.filter((name) => SHELL_OR_FILES.test(name))).toEqual([]);
  expect(existsSync(started)).toBe(false);
});
