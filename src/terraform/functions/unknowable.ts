import { ANY, STRING } from "../../value/type.ts";
import { type Builtins, defineVariadic } from "./builtin.ts";
import { anything } from "./parameters.ts";

const unknownString = defineVariadic([], anything, STRING, () => undefined);

export const UNKNOWABLE_FUNCTIONS: Builtins = {
  bcrypt: unknownString,
  plantimestamp: unknownString,
  timestamp: unknownString,
  uuid: unknownString,
  // Go's compressor gives other bytes than zlib.
  base64gzip: unknownString,
  // Node refuses PKCS #1 v1.5 padding, and a reviewer has no business with a private key.
  rsadecrypt: unknownString,
  // Values do not record whether they are ephemeral.
  ephemeralasnull: defineVariadic([], anything, ANY, () => undefined),
};
