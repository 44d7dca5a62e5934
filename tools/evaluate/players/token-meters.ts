import { isObject, type JsonObject } from '../../../core/util/json.ts';

/** How each vendor's agent tells what it has used. Each also gives a total as it ends. */

/** Serves one run of an agent. */
export interface TokenMeter {
  /** The match's tokens so far, if this line of the agent's output tells them. */
  totalAt(event: JsonObject): number | undefined;
  /** The tokens that a line of the agent's log adds. Undefined for a line that may be of other interest. */
  answerAt?(line: string): number | undefined;
}

const CLAUDE_FIGURES = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens'];
const CODEX_LOG_LINE = /^\S+ +INFO codex_otel\./;
const CODEX_ANSWER = / event\.kind=response\.completed input_token_count=(\d+) output_token_count=(\d+)/;
const GEMINI_ANSWER = /^ {4}"total_token_count": (\d+)/;

function sumOf(figures: unknown, ...names: string[]): number {
  return names.reduce((sum, name) => sum + ((isObject(figures) && Number(figures[name])) || 0), 0);
}

/** An answer's figures come several times as they grow, and only its first event and its blocks have its id. */
export function claudeMeter(): TokenMeter {
  let earlier = 0;
  let answer: { id?: unknown; figures: Record<string, number> } = { figures: {} };
  const total = () => earlier + sumOf(answer.figures, ...CLAUDE_FIGURES);
  return {
    totalAt(line) {
      if (line.type === 'result') return sumOf(line.usage, ...CLAUDE_FIGURES);
      const event = line.type === 'stream_event' ? line.event : line.type === 'assistant' && line;
      if (!isObject(event)) return undefined;
      const { id = answer.id, usage } = isObject(event.message) ? event.message : event;
      if (id !== answer.id) [earlier, answer] = [total(), { id, figures: {} }];
      for (const name of CLAUDE_FIGURES) answer.figures[name] = Math.max(answer.figures[name] ?? 0, sumOf(usage, name));
      return total();
    },
  };
}

export function codexMeter(): TokenMeter {
  return {
    totalAt: ({ type, usage }) =>
      type === 'turn.completed' ? sumOf(usage, 'input_tokens', 'output_tokens') : undefined,
    answerAt(line) {
      if (!CODEX_LOG_LINE.test(line)) return undefined;
      const [, input = 0, output = 0] = CODEX_ANSWER.exec(line) ?? [];
      return Number(input) + Number(output);
    },
  };
}

export function geminiMeter(): TokenMeter {
  return {
    totalAt: ({ type, stats }) => (type === 'result' ? sumOf(stats, 'total_tokens') : undefined),
    answerAt: (line) => Number(GEMINI_ANSWER.exec(line)?.[1]) || undefined,
  };
}
