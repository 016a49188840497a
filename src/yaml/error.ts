/** Text that Go's YAML libraries refuse. The message never quotes the text, which may be a secret. */
export class YamlError extends Error {
  override readonly name = "YamlError";
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}
