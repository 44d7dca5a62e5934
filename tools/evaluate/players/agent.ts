import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { isObject } from '../../../core/util/json.ts';
import { CLI_FILE } from '../../../host/paths.ts';
import type { Player } from '../match/chair.ts';
import { AGENTS } from './agent-programs.ts';
import { briefingFor } from './briefing.ts';
import { openDoor } from './door.ts';
import { followLines } from './growing-file.ts';
import { Program, withoutOwnVariables } from './program.ts';
import type { AgentSpec } from './spec.ts';

/** For its last answer and its own total of tokens. */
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
      const meter = AGENTS[agent].meter();
      const reach = (total = 0) => {
        chair.spend(Math.max(0, total - chair.tokens));
        if (chair.hasOverspent) program.kill();
      };
      let logged = 0;
      const takesLogLine = (line: string) => {
        const tokens = meter.answerAt?.(line);
        if (tokens) reach((logged += tokens));
        return tokens !== undefined;
      };
      const stopFollowing = launch.log ? followLines(launch.log, takesLogLine) : undefined;
      if (!launch.log) program.takesErrorLine = takesLogLine;
      program.endInput();
      program.onValue = (event) => {
        if (!isObject(event)) return;
        if (event.is_error || event.error) program.note(`\nerror: ${JSON.stringify(event.error ?? event.result)}\n`);
        reach(meter.totalAt(event));
      };
      await program.playsUntilEnd(chair, GRACE_MS).finally(stopFollowing);
    } finally {
      await door.close();
    }
  };
}
