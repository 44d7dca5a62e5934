import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { lineSplitter } from '../../../core/util/lines.ts';

interface Response {
  id: number;
  result?: { content?: { text: string }[]; isError?: boolean };
  error?: { message: string };
}

export const HANDSHAKE = {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 'bench', version: '1' },
};

/** A bare MCP client, so that the time measured is the server's and not a client library's. */
export class StdioClient {
  readonly child: ChildProcessWithoutNullStreams;
  readonly #pending = new Map<number, (response: Response) => void>();
  #ids = 0;

  constructor(args: string[], env: NodeJS.ProcessEnv) {
    this.child = spawn(process.execPath, args, { env });
    const push = lineSplitter(Infinity, (line) => {
      const response = JSON.parse(line.toString()) as Response;
      this.#pending.get(response.id)?.(response);
      this.#pending.delete(response.id);
    });
    this.child.stdout.on('data', push);
    this.child.on('close', (code) => {
      for (const [id, answer] of this.#pending) answer({ id, error: { message: `the server ended with ${code}` } });
    });
  }

  async open(): Promise<this> {
    await this.request('initialize', HANDSHAKE);
    this.#write({ method: 'notifications/initialized' });
    return this;
  }

  async request(method: string, params: object = {}): Promise<NonNullable<Response['result']>> {
    const id = ++this.#ids;
    const { result, error } = await new Promise<Response>((resolve) => {
      this.#pending.set(id, resolve);
      this.#write({ id, method, params });
    });
    if (!result) throw new Error(`${method}: ${error?.message}`);
    return result;
  }

  /** Throws on a refusal, so that no time is ever reported for work that was not done. */
  async text(name: string, args: object = {}): Promise<string> {
    const { content, isError } = await this.request('tools/call', { name, arguments: args });
    const text = content?.[0]?.text ?? '';
    if (isError) throw new Error(`${name}: ${text}`);
    return text;
  }

  async close(): Promise<void> {
    if (this.child.exitCode !== null || this.child.signalCode !== null) return;
    const exited = new Promise((resolve) => this.child.once('exit', resolve));
    this.child.kill();
    await exited;
  }

  #write(message: object): void {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }
}
