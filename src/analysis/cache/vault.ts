import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Look } from "../../workspace/watch.ts";
import type { EntryFolder } from "./entry-folder.ts";

const CIPHER = "aes-256-gcm";
const [KEY_BYTES, NONCE_BYTES, TAG_BYTES] = [32, 12, 16];

/**
 * Entries that open only with the user's key, and only while the inputs that they were made from are unchanged. So the
 * cache alone tells nothing, and no entry outlives its inputs or can be forged.
 */
export class Vault {
  readonly #entries: EntryFolder;
  readonly #key: Buffer;

  private constructor(entries: EntryFolder, key: Buffer) {
    this.#entries = entries;
    this.#key = key;
  }

  /** `scope` is what every entry depends on. Undefined if the key can be neither read nor made. */
  static async open(entries: EntryFolder, keyFile: string, scope: unknown): Promise<Vault | undefined> {
    const key = await userKey(keyFile).catch(() => undefined);
    return key && new Vault(entries, derived(key, scope));
  }

  /** `stampOf` stands for the entry's inputs as they are now. */
  async read<Content>(
    name: string,
    stampOf: (inputs: readonly Look[]) => string,
  ): Promise<(Content & { inputs: Look[] }) | undefined> {
    const key = derived(this.#key, name);
    const entry = await this.#entries.read(fileNameOf(key));
    const outer = entry && decrypted<{ inputs: Look[]; inner: string }>(entry, key);
    if (!outer) return undefined;
    const content = decrypted<Content>(Buffer.from(outer.inner, "base64"), derived(key, [stampOf(outer.inputs)]));
    return content ? { ...content, inputs: outer.inputs } : undefined;
  }

  write(name: string, inputs: readonly Look[], stamp: string, content: unknown): Promise<void> {
    const key = derived(this.#key, name);
    const inner = encrypted(content, derived(key, [stamp])).toString("base64");
    return this.#entries.write(fileNameOf(key), encrypted({ inputs, inner }, key));
  }
}

/** Two first runs at once may each write one, which costs the loser's entries. */
async function userKey(file: string): Promise<Buffer> {
  const kept = await readFile(file).catch(() => undefined);
  if (kept?.length === KEY_BYTES) return kept;
  const key = randomBytes(KEY_BYTES);
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(file, key, { mode: 0o600 });
  return key;
}

function derived(key: Buffer, purpose: unknown): Buffer {
  return createHmac("sha256", key).update(JSON.stringify(purpose)).digest();
}

function fileNameOf(key: Buffer): string {
  return derived(key, "file name").toString("hex");
}

function encrypted(content: unknown, key: Buffer): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce);
  const body = Buffer.concat([cipher.update(deflateRawSync(JSON.stringify(content))), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), body]);
}

/** Undefined for another key, and for bytes that were changed or cut short. */
function decrypted<Content>(bytes: Buffer, key: Buffer): Content | undefined {
  const bodyStart = NONCE_BYTES + TAG_BYTES;
  try {
    const cipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
    cipher.setAuthTag(bytes.subarray(NONCE_BYTES, bodyStart));
    const body = Buffer.concat([cipher.update(bytes.subarray(bodyStart)), cipher.final()]);
    return JSON.parse(inflateRawSync(body).toString());
  } catch {
    return undefined;
  }
}
