import { quote, type Check } from 'gamehost/pack';
import { groupOf, MOST_TOOLS } from './tools.ts';
import type { Ctx } from './types.ts';

const note = (name: string, detail: string, fix: string): Check => ({ name, status: 'note', detail, fix });

export function doctor({ settings, secrets, live: { mod, tools = [], leftOut } }: Ctx): Check[] {
  if (!mod) {
    const missing = [settings.port === undefined && 'port', !(settings.token ?? secrets.token) && 'token'].filter(
      Boolean,
    );
    const fix =
      "Set port and token to what the mod's log says. Or set port and launch_command, and run gamehost launch gabp.";
    return [note('mod', missing.length > 0 ? `Not set: ${missing.join(', ')}.` : 'There was no handshake.', fix)];
  }
  const checks: Check[] = [
    { name: 'mod', status: 'ok', detail: `${quote(mod.title)} took the token. Tools: ${tools.length}.` },
  ];
  for (const kind of ['cheat', 'destructive']) {
    const keys = tools.filter(({ spec, isUnvouched }) => spec.kind === kind && !isUnvouched).map(({ key }) => key);
    if (keys.length > 0)
      checks.push({ name: kind, status: 'ok', detail: `Hidden unless allowed: ${keys.join(', ')}.` });
  }
  const unvouched = tools.filter(({ isUnvouched }) => isUnvouched).map(({ key }) => key);
  if (unvouched.length > 0)
    checks.push(
      note(
        'unvouched',
        `Nothing says what these do, so they are hidden unless allowed: ${unvouched.join(', ')}.`,
        `To allow them all, add ${groupOf(mod)} to the setting allow.`,
      ),
    );
  const unknown = settings.observe.filter((name) => !tools.some((tool) => tool.name === name));
  if (unknown.length > 0)
    checks.push(note('observe', `The mod has no tool ${unknown.join(', ')}.`, 'Correct the setting observe.'));
  if (mod.unheard.length > 0)
    checks.push(
      note('channels', `The mod does not send ${quote(mod.unheard.join(', '))}.`, 'Check the setting channels.'),
    );
  if (leftOut)
    checks.push(
      note(
        'tools',
        `Left out: ${leftOut}. The pack takes ${MOST_TOOLS}, each with its own name and a schema of moderate size.`,
        "Tell the mod's author.",
      ),
    );
  return checks;
}
