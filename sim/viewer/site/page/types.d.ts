// What passes between the site's page, its worker and exports.cpp.

/** Addresses, from the page's. */
interface SiteFiles { script: string; code: string }

interface WorkerRequest { route: string; body: string }

interface WorkerAnswer {
  /** As in HTTP. */
  status: number;
  bytes: Uint8Array;
  /** Whether the worker should be given no more work. */
  spent: boolean;
}

interface WeftExports {
  HEAPU8: Uint8Array;
  _buffer_data(): number;
  _buffer_size(): number;
  _resize_buffer(size: number): void;
  _answer_buffer(nameSize: number): number;
}

/** Emscripten writes this. */
declare function instantiateWeft(hooks: {
  instantiateWasm(imports: WebAssembly.Imports, receive: (made: WebAssembly.Instance) => void): {};
}): Promise<WeftExports>;
