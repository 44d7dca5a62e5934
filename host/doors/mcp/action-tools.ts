import type { Tool } from '@modelcontextprotocol/server';
import { Actions } from '../../../core/play/actions.ts';
import { packIdOf } from '../../../core/protocol/seat-name.ts';
import { safeSchema, toolName } from '../../../core/schema/tool-schema.ts';
import { printable, shorten } from '../../../core/util/text.ts';
import { oncePer } from '../../../core/util/once-per.ts';
import type { Services } from '../../operations/services.ts';
import type { Client } from '../../seats/client.ts';
import { annotationsOf } from './fixed-tools.ts';

export interface ActionTool {
  tool: Tool;
  game: string;
  action: string;
}

/** Every session lists its tools anew when any game's actions change. */
const advertised = oncePer((input: Record<string, unknown>) => safeSchema(input) as Tool['inputSchema']);

/** One tool for each action that the client may use. A pack that is refused adds none. */
export function actionTools({ seats, registry, config }: Services, client: Client): Map<string, ActionTool> {
  const tools = new Map<string, ActionTool>();
  for (const game of client.games?.length ? client.games : registry.ids()) {
    try {
      config.read();
      const { manifest } = seats.packOf(game);
      const { permits } = seats.settingsOf(game, client);
      const atRunTime = seats.find(game)?.seat.reader.last?.view.actions;
      for (const [action, { description, kind, input }] of new Actions(manifest.actions, atRunTime, permits).listed()) {
        const name = toolName(packIdOf(game), action);
        const inputSchema = advertised(input ?? {});
        tools.set(name, {
          game,
          action,
          tool: {
            name,
            description: printable(shorten(description, 1_000)),
            inputSchema,
            annotations: annotationsOf(kind),
          },
        });
      }
    } catch {
      // `games` says why.
    }
  }
  return tools;
}
