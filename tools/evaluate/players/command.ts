import { delimiter, join } from 'node:path';
import { isObject } from '../../../core/util/json.ts';
import { CLI_FILE, PACKAGE_ROOT } from '../../../host/paths.ts';
import type { Player } from '../match/chair.ts';
import { openDoor } from './door.ts';
import { Program, withoutOwnVariables } from './program.ts';
import { playScripted } from './scripted.ts';

const GRACE_MS = 2_000;

/** A program plays in either of two ways: by JSON lines on its input and output, or through any client of ours. */
export function commandPlayer(words: string[]): Player {
  return async (chair) => {
    const { env } = chair.umpire.arena.venue;
    const door = await openDoor(chair);
    const program = new Program(words, {
      ...withoutOwnVariables(env, chair.umpire.arena.pack.manifest),
      GAMEHOST_HOME: door.home,
      GAMEHOST_GAME: chair.seat,
      GAMEHOST_CLI: CLI_FILE,
      PYTHONPATH: [join(PACKAGE_ROOT, 'tools', 'python'), env.PYTHONPATH].filter(Boolean).join(delimiter),
      PYTHONUNBUFFERED: '1',
      PYTHONUTF8: '1',
    });
    program.onStderr = (text) => process.stdout.write(text);
    const decide = (reply: object) =>
      new Promise((resolve) => {
        program.onValue = (value) => isObject(value) && 'action' in value && !door.isUsed && resolve(value);
        program.write(reply);
      });
    playScripted(chair, decide).catch((error: Error) => chair.umpire.rule(chair, 'crashed', error.message));
    try {
      await program.playsUntilEnd(chair, GRACE_MS);
    } finally {
      await door.close();
    }
  };
}
