import { failure, plainReply } from '../../core/protocol/reply.ts';
import { Registry } from '../../host/packs/registry.ts';
import { endChildren } from '../../host/processes/children.ts';
import { ConfigFile } from '../../host/storage/config.ts';
import { NO_LOG } from '../../host/storage/log.ts';
import { callRunningHost, type Result } from '../cli/commands/command.ts';

/** Loads the version that the owner has consented to, and says if it fails. A host that is running does this itself. */
export async function loadConsented(home: string, id: string): Promise<Result> {
  const reply = await callRunningHost('reload', { game: id, consented: true });
  if (reply) return reply;
  const registry = new Registry(home, NO_LOG, new ConfigFile(home));
  try {
    registry.retry(id);
    await registry.prove(id);
    const problem = registry.loadProblem(id);
    return plainReply(problem ? failure(problem) : { ok: true });
  } finally {
    await endChildren();
  }
}
