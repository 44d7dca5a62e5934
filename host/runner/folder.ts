import type { Folder } from '../../core/pack/index.ts';
import { fault } from '../../core/protocol/errors.ts';
import { isText } from '../../core/util/utf8.ts';
import type { FolderMethod, HostApi } from './protocol.ts';
import { withCallSite, type Rpc } from './rpc.ts';

/** Inside a runner: one of the pack's folders, which the host serves. */
export function folderAt(host: Rpc<HostApi>, name: string, diagnosing: boolean): Folder {
  const ask = (method: FolderMethod, ...args: unknown[]) =>
    withCallSite(host.call('folder', name, method, args)) as Promise<never>;
  const change = async (method: FolderMethod, ...args: unknown[]) => {
    if (diagnosing) throw fault('NOT_ALLOWED', 'The pack may change no file while the doctor is asking.');
    await ask(method, ...args);
  };
  const readBytes = async (path: string, start?: number, end?: number) => {
    const base64: unknown = await ask('read', path, start, end);
    return typeof base64 === 'string' ? new Uint8Array(Buffer.from(base64, 'base64')) : undefined;
  };
  return {
    path: (path) => ask('path', path),
    stat: (path) => ask('stat', path),
    list: (path) => ask('list', path),
    readBytes,
    async readText(path) {
      const bytes = await readBytes(path);
      if (bytes && !isText(bytes)) throw fault('BAD_FILE', `${path} in the ${name} folder is not UTF-8 text.`);
      return bytes && new TextDecoder().decode(bytes);
    },
    write: async (path, content) => change('write', path, Buffer.from(content).toString('base64')),
    move: (from, to) => change('move', from, to),
    remove: (path) => change('remove', path),
  };
}
