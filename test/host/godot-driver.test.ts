import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openBridgeDoor } from '../../host/links/drivers/godot/bridge-door.ts';
import { listFiles, mirror } from '../../host/links/drivers/godot/file-trees.ts';
import { inputsUsed, steadier } from '../../host/links/drivers/godot/scripts.ts';
import { scratch, writeFiles } from '../support/home.ts';

const steady = (script) => steadier(script)('a.gd', script).replaceAll('GamehostWorld', 'W');

test.each([
  ['\trandomize()\r\n', '\tW.reseed()\r\n'],
  ['var r := RandomNumberGenerator.new(); r.randomize()', 'var r := W.generator(); r.set_seed(W.next_seed())'],
  ['is_on_screen()', 'has_meta(&"gamehost_on_screen")'],
  ['OS.shell_open(url)', 'W.shell_open(url)'],
  ['x = Time.get_ticks_msec() - y', 'x = W.get_ticks_msec() - y'],
  ['Input.mouse_mode = Input.MOUSE_MODE_CAPTURED', 'W.mouse_mode = Input.MOUSE_MODE_CAPTURED'],
  ['look_at(get_global_mouse_position())', 'look_at(W.get_global_mouse_position(self))'],
  ['$A/B.get_local_mouse_position().x', 'W.get_local_mouse_position($A/B).x'],
  ['a.get_parent().get_global_mouse_position()', 'W.get_global_mouse_position(a.get_parent())'],
  ['get_viewport().get_mouse_position()', 'W.get_mouse_position(get_viewport())'],
  ['b.pressed.connect(get_tree().quit)', 'b.pressed.connect(W.quit)'],
  ['print("#"); randomize()', 'print("#"); W.reseed()'],
])("the copy's script is steadied: %j", (script, steadied) => expect(steady(script)).toBe(steadied));

test.each([
  '# randomize()',
  'print("randomize() \\" randomize()")',
  'var s = """\nrandomize()\n"""',
  'my_randomize(); GameTime.get_ticks_msec(); état_randomize()',
  'func randomize():\n\tboard.randomize()',
  'nodes[0].get_global_mouse_position()',
  'get_node("A").camera.get_global_mouse_position()',
  '$"A B".get_global_mouse_position()',
  'dialogue_tree.quit()',
])('this is left as it is: %j', (script) => expect(steady(script)).toBe(script));

test("the keys and Godot's own actions that scripts name are found", () => {
  expect(inputsUsed('get_axis("ui_left", &"ui_right"); KEY_W, KEY_SPACE, KEY_W, MY_KEY_A, KEY_MASK_CTRL')).toEqual({
    actions: ['ui_left', 'ui_right'],
    keys: ['Space', 'W'],
    readsLetters: false,
  });
});

test('a copy holds real files, survives a loop of links, and loses what a game wrote', async () => {
  const project = writeFiles(scratch(), { 'art/a.txt': 'a' });
  const shared = writeFiles(scratch(), { 'b.txt': 'b' });
  symlinkSync(shared, join(project, 'shared'), 'junction');
  symlinkSync(project, join(project, 'art', 'loop'), 'junction');
  const copy = join(scratch(), 'copy');
  const files = await listFiles(project);
  await mirror(files, copy);
  writeFiles(copy, { 'shared/b.txt': 'changed', save: 'new' });
  expect(readFileSync(join(shared, 'b.txt'), 'utf8')).toBe('b');
  await mirror(files, copy);
  expect(readdirSync(copy).toSorted()).toEqual(['art', 'shared']);
  expect(readFileSync(join(copy, 'shared', 'b.txt'), 'utf8')).toBe('b');
});

test("the bridge's socket takes the one connection that has the key, and then no other", async () => {
  const door = await openBridgeDoor();
  const [port, key] = door.invitation.split(' ');
  const dial = () => connect(Number(port), '127.0.0.1').resume();
  const [silent, wrong, ours] = [dial(), dial(), dial()];
  wrong.write(`${'0'.repeat(key.length)}\n`);
  await once(wrong, 'close');
  ours.write(`${key}\nfirst`);
  const [bridge] = await Promise.all([door.bridge, once(silent, 'close')]);
  expect(String((await once(bridge.resume(), 'data'))[0])).toBe('first');
  expect((await once(dial(), 'error'))[0].code).toBe('ECONNREFUSED');
  ours.destroy();
});
