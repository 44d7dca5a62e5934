import { failure, plainReply } from '../../core/protocol/reply.ts';
import { Registry } from '../../host/packs/registry.ts';
import { endChildren } from '../../host/processes/children.ts';
import { ConfigFile } from '../../host/storage/config.ts';
import { NO_LOG } from '../../host/storage/log.ts';
import { callRunningHost, type Result } from '../cli/commands/command.ts';

/**
 * Tries a version that replaces another, and says if it does not load. A host that is running does this itself.
 * Once the owner has `consented` to run the code, a first version is tried too, and so is one that has failed before.
 */
export async function loadPack(home: string, id: string, { consented = false } = {}): Promise<Result> {
  const reply = await callRunningHost('reload', { game: id, consented });
  if (reply) return reply;
  const registry = new Registry(home, NO_LOG, new ConfigFile(home));
  try {
    if (consented) registry.retry(id);
    await (consented ? registry.prove(id) : registry.settling(id));
    const problem = registry.loadProblem(id);
    return plainReply(problem ? failure(problem) : { ok: true });
  } finally {
    await endChildren();
  }
}
