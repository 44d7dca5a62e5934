import type * as Koffi from 'koffi';
import { CLI_FILE } from '../paths.ts';

/** Calls into Windows, for what Node has no function for. Nothing is loaded before the first call. */

export type Handle = bigint;

let koffi: typeof Koffi | undefined;

/** The function of a system library that has this C declaration. */
export function systemCall<Result = number>(library: string, declaration: string): (...args: unknown[]) => Result {
  let call: ((...args: unknown[]) => Result) | undefined;
  return (...args) => {
    koffi ??= process.getBuiltinModule('node:module').createRequire(CLI_FILE)('koffi') as typeof Koffi;
    call ??= koffi.load(`${library}.dll`).func(declaration.replace(' ', ' __stdcall '));
    return call(...args);
  };
}

export const closeHandle = systemCall('kernel32', 'int CloseHandle(void *handle)');
