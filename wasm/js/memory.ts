const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Views of an instance's memory. When that grows, all earlier views of it become empty, so none may be kept. */
export class Memory {
  readonly #memory: WebAssembly.Memory;
  #buffer = new ArrayBuffer(0);
  #bytes = new Uint8Array();
  #words = new Int32Array();

  constructor(memory: WebAssembly.Memory) {
    this.#memory = memory;
  }

  bytes(): Uint8Array {
    this.#renew();
    return this.#bytes;
  }

  words(): Int32Array {
    this.#renew();
    return this.#words;
  }

  text(address: number, length: number): string {
    this.#renew();
    return decoder.decode(new Uint8Array(this.#buffer, address, length));
  }

  #renew(): void {
    if (this.#bytes.length > 0) return;
    this.#buffer = this.#memory.buffer;
    this.#bytes = new Uint8Array(this.#buffer);
    this.#words = new Int32Array(this.#buffer);
  }
}
