import type { Tool } from '@modelcontextprotocol/server';
import type { Reception } from '../../operations/host.ts';
import type { Client } from '../../seats/client.ts';
import { actionTools, type ActionTool } from './action-tools.ts';
import { guideResources } from './resources.ts';

interface Announce {
  tools(): void;
  resources(): void;
}

function listOf(tools: Map<string, ActionTool>): Tool[] {
  return [...tools.values()].map(({ tool }) => tool);
}

/** The action tools and resources of one MCP session, which is told when they change. */
export class SessionLists {
  readonly host: Reception;
  readonly #client: Client;
  readonly #announce: Announce;
  /** The tools as of the last announcement. Undefined for a session with the fixed tools alone. */
  #tools?: Map<string, ActionTool>;
  /** What the tools were made from, compared by identity so that most calls cost nothing. */
  #sources: unknown[] = [];
  #listedResources?: string;

  constructor(host: Reception, client: Client, full: boolean, announce: Announce) {
    this.host = host;
    this.#client = client;
    this.#announce = announce;
    if (full) this.#tools = actionTools(host.services, client);
    host.services.registry.on('changed', this.#packChanged);
    host.services.calls.on('answered', this.#answered);
  }

  /** Listing takes in no change, so that each is still announced. */
  tools(): Tool[] {
    return this.#tools ? listOf(actionTools(this.host.services, this.#client)) : [];
  }

  actionOf(name: string): { game: string; action: string } | undefined {
    if (!this.#tools?.has(name)) this.#renewTools();
    const found = this.#tools?.get(name);
    return found && { game: found.game, action: found.action };
  }

  resources(): ReturnType<typeof guideResources> {
    const resources = guideResources(this.host.services, this.#client);
    this.#listedResources = JSON.stringify(resources);
    return resources;
  }

  withdraw(): void {
    this.host.services.registry.off('changed', this.#packChanged);
    this.host.services.calls.off('answered', this.#answered);
    this.host.leave(this.#client);
  }

  readonly #answered = (): void => {
    if (!this.#tools) return;
    const { seats, config } = this.host.services;
    const sources = [
      config.last,
      ...seats
        .all()
        .map(({ seat }) => seat.reader.last?.view.actions)
        .filter(Boolean),
    ];
    if (sources.length === this.#sources.length && sources.every((source, index) => source === this.#sources[index]))
      return;
    this.#sources = sources;
    this.#renewTools();
  };

  readonly #packChanged = (id: string): void => {
    const swaps = this.host.services.seats.all(id).map(({ instance }) => instance.swapped());
    void Promise.all(swaps).then(() => {
      this.#renewTools();
      const listed = this.#listedResources;
      if (listed !== undefined && JSON.stringify(this.resources()) !== listed) this.#announce.resources();
    });
  };

  #renewTools(): void {
    const before = this.#tools;
    if (!before) return;
    this.#tools = actionTools(this.host.services, this.#client);
    if (JSON.stringify(listOf(this.#tools)) !== JSON.stringify(listOf(before))) this.#announce.tools();
  }
}
