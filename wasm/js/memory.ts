const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Views of an instance's memory. When that grows, all earlier views of it become empty, so none may be kept. */
export class Memory {
  readonly #memory: WebAssembly.Memory;
  #buffer = new ArrayBuffer(0);
  #words = new Int32Array();

  constructor(memory: WebAssembly.Memory) {
    this.#memory = memory;
  }

  run(address: number, length: number): Uint8Array {
    this.#renew();
    return new Uint8Array(this.#buffer, address >>> 0, length >>> 0);
  }

  words(): Int32Array {
    this.#renew();
    return this.#words;
  }

  text(address: number, length: number): string {
    return decoder.decode(this.run(address, length));
  }

  #renew(): void {
    if (this.#words.length > 0) return;
    this.#buffer = this.#memory.buffer;
    this.#words = new Int32Array(this.#buffer);
  }
}
