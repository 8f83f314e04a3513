// The part of PKCS #11 3.2 that is used here, as pkcs11js offers it. The types are our own, so that
// leafsign builds where that optional package does not.
import { endianness } from 'node:os';
import { fromBigEndian, toBigEndian } from '../../base/bytes.js';

export type Handle = Buffer;

export interface Attribute {
  readonly type: number;
  readonly value?: number | boolean | string | Buffer;
}

export interface Mechanism {
  readonly mechanism: number;
  readonly parameter?: Buffer;
}

export interface Cryptoki {
  load(path: string): void;
  C_Initialize(options: { flags: number }): void;
  C_Finalize(): void;
  C_GetInfo(): {
    manufacturerID: string;
    libraryDescription: string;
    libraryVersion: { major: number; minor: number };
  };
  C_GetSlotList(tokenPresent: boolean): Handle[];
  C_GetSlotInfo(slot: Handle): { slotDescription: string; manufacturerID: string };
  C_GetTokenInfo(
    slot: Handle,
  ): Record<'label' | 'manufacturerID' | 'model' | 'serialNumber', string> & { flags: number };
  C_GetMechanismList(slot: Handle): number[];
  C_OpenSession(slot: Handle, flags: number): Handle;
  C_CloseSession(session: Handle): void;
  C_Login(session: Handle, user: number, pin: string): void;
  C_FindObjectsInit(session: Handle, template: Attribute[]): void;
  C_FindObjects(session: Handle, most: number): Handle[];
  C_FindObjectsFinal(session: Handle): void;
  C_GetAttributeValue(session: Handle, object: Handle, template: Attribute[]): { value?: Buffer }[];
  C_GenerateKeyPairAsync(
    session: Handle,
    mechanism: Mechanism,
    publicTemplate: Attribute[],
    privateTemplate: Attribute[],
  ): Promise<{ publicKey: Handle; privateKey: Handle }>;
  C_SignInit(session: Handle, mechanism: Mechanism, key: Handle): void;
  C_SignAsync(session: Handle, message: Buffer, room: Buffer): Promise<Buffer>;
}

export const CKA = {
  CLASS: 0,
  TOKEN: 1,
  PRIVATE: 2,
  LABEL: 3,
  VALUE: 0x11,
  KEY_TYPE: 0x100,
  ID: 0x102,
  SENSITIVE: 0x103,
  SIGN: 0x108,
  VERIFY: 0x10a,
  EXTRACTABLE: 0x162,
  COPYABLE: 0x171,
  ALWAYS_AUTHENTICATE: 0x202,
  HSS_LEVELS: 0x617,
  HSS_LMS_TYPES: 0x61a,
  HSS_LMOTS_TYPES: 0x61b,
  HSS_KEYS_REMAINING: 0x61c,
  PARAMETER_SET: 0x61d,
} as const;
export const CKO = { PUBLIC_KEY: 2, PRIVATE_KEY: 3 } as const;
export const CKU = { USER: 1, CONTEXT_SPECIFIC: 2 } as const;
export const CKF = {
  OS_LOCKING_OK: 2,
  RW_SESSION: 2,
  SERIAL_SESSION: 4,
  WRITE_PROTECTED: 2,
  LOGIN_REQUIRED: 4,
  TOKEN_INITIALIZED: 0x400,
  USER_PIN_FINAL_TRY: 0x20000,
  USER_PIN_LOCKED: 0x40000,
} as const;
export const CKH_DETERMINISTIC_REQUIRED = 2;

export const POINTER_BYTES = /64|s390x/.test(process.arch) ? 8 : 4;
/** CK_ULONG is C's unsigned long. */
const ULONG_BYTES = process.platform === 'win32' ? 4 : POINTER_BYTES;
const swapped = (bytes: Uint8Array): Uint8Array =>
  endianness() === 'LE' ? Uint8Array.from(bytes).reverse() : bytes;

export function packUlongs(values: readonly number[]): Buffer {
  return Buffer.concat(values.map((value) => swapped(toBigEndian(value, ULONG_BYTES))));
}

export function unpackUlongs(bytes: Uint8Array = new Uint8Array(0)): bigint[] {
  return Array.from({ length: bytes.length / ULONG_BYTES }, (_, i) =>
    fromBigEndian(swapped(bytes.subarray(i * ULONG_BYTES, (i + 1) * ULONG_BYTES))),
  );
}
