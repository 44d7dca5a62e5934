import { toNamespacedPath } from 'node:path';
import { systemCall } from './system.ts';

/** Windows ignores a file's mode. What is private there has an access list of its own, which inherits nothing. */

const userSid = systemCall('advapi32', 'int ConvertSidToStringSidW(void *sid, _Out_ str16 *text)');
const tokenInfo = systemCall(
  'advapi32',
  'int GetTokenInformation(intptr token, int kind, void *info, uint32 bytes, _Out_ uint32 *needed)',
);
const parse = systemCall(
  'advapi32',
  'int ConvertStringSecurityDescriptorToSecurityDescriptorW(str16 text, uint32 revision, _Out_ void **made, void *bytes)',
);
const listIn = systemCall(
  'advapi32',
  'int GetSecurityDescriptorDacl(void *descriptor, _Out_ int *present, _Out_ void **list, _Out_ int *defaulted)',
);
const setList = systemCall(
  'advapi32',
  'uint32 SetNamedSecurityInfoW(str16 path, int kind, uint32 parts, void *owner, void *group, void *list, void *audit)',
);
const writeDescriptor = systemCall('advapi32', 'int SetFileSecurityW(str16 path, uint32 parts, void *descriptor)');
const readDescriptor = systemCall(
  'advapi32',
  'int GetFileSecurityW(str16 path, uint32 parts, void *descriptor, uint32 bytes, _Out_ uint32 *needed)',
);

const OWN_TOKEN = -4;
const TOKEN_USER = 1;
const FILE_OBJECT = 1;
const ACCESS_LIST = 0x4;
const NOT_INHERITING = 0x8000_0000;
const IS_PROTECTED = 0x1000;

let access: ReturnType<typeof privateAccess> | undefined;

/** Full access for this user and the system, handed down to all that is made in a folder. */
function privateAccess(): { descriptor: unknown; list: unknown } {
  const [user, sid, descriptor, list] = [Buffer.alloc(256), [''], [null], [null]];
  const isMade =
    tokenInfo(OWN_TOKEN, TOKEN_USER, user, user.length, [0]) &&
    // The user's id follows a pointer to it and its attributes.
    userSid(user.subarray(process.arch === 'ia32' ? 8 : 16), sid) &&
    parse(`D:P(A;OICI;FA;;;${sid[0]})(A;OICI;FA;;;SY)`, 1, descriptor, null) &&
    listIn(descriptor[0], [0], list, [0]);
  if (!isMade) throw new Error('Windows does not say which user this is');
  return { descriptor: descriptor[0], list: list[0] };
}

/** Does nothing on a drive that has no access lists, such as FAT, just as a mode does nothing there. */
export function makePrivate(path: string): void {
  access ??= privateAccess();
  writeDescriptor(toNamespacedPath(path), ACCESS_LIST + NOT_INHERITING, access.descriptor);
}

/** What is in the folder already gets the list too. */
export function makeFolderPrivate(path: string): void {
  access ??= privateAccess();
  setList(toNamespacedPath(path), FILE_OBJECT, ACCESS_LIST + NOT_INHERITING, null, null, access.list, null);
  // Under Wine that call adds the parent's entries.
  makePrivate(path);
}

export function hasOwnAccessList(path: string): boolean {
  const descriptor = Buffer.alloc(2 ** 16);
  readDescriptor(toNamespacedPath(path), ACCESS_LIST, descriptor, descriptor.length, [0]);
  return (descriptor.readUInt16LE(2) & IS_PROTECTED) !== 0;
}
