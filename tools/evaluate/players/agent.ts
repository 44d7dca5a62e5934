import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { isObject } from '../../../core/util/json.ts';
import { CLI_FILE } from '../../../host/paths.ts';
import type { Player } from '../match/chair.ts';
import { AGENTS } from './agent-programs.ts';
import { briefingFor } from './briefing.ts';
import { openDoor } from './door.ts';
import { Program, withoutOwnVariables } from './program.ts';
import type { AgentSpec } from './spec.ts';

/** An agent tells its tokens only as it ends. */
const GRACE_MS = 60_000;

export function agentPlayer({ agent, words, model }: AgentSpec): Player {
  return async (chair) => {
    const { venue, pack } = chair.umpire.arena;
    const door = await openDoor(chair);
    try {
      const dir = join(door.home, 'empty');
      mkdirSync(dir);
      const env = withoutOwnVariables(venue.env, pack.manifest);
      // These only decide which tools are listed. The chair decides what is done.
      const permits = ['allow', 'deny'].flatMap((list) => [
        '--set',
        `${list}=${JSON.stringify(chair.client.set?.[list] ?? [])}`,
      ]);
      const server = {
        command: process.execPath,
        args: [CLI_FILE, 'mcp', chair.seat, ...permits],
        env: { GAMEHOST_HOME: door.home },
      };
      const launch = AGENTS[agent].prepare({ prompt: briefingFor(chair), server, dir, env });
      const command = [...words, ...launch.args, ...(model ? ['--model', model] : [])];
      const program = new Program(command, { ...env, ...launch.env }, dir);
      program.endInput();
      program.onValue = (event) => {
        if (!isObject(event)) return;
        if (event.is_error || event.error) program.note(`\nerror: ${JSON.stringify(event.error ?? event.result)}\n`);
        chair.spend(AGENTS[agent].tokensIn(event) ?? 0);
      };
      await program.playsUntilEnd(chair, GRACE_MS);
    } finally {
      await door.close();
    }
  };
}
