// The worker that runs Weft. It is appended to the script that emscripten writes for exports.cpp.

/**
 * Fetches the bytes itself, since compiling a stream would need the host to know their MIME type.
 * @param {string} address
 */
async function compileWeft(address) {
  const answer = await fetch(address);
  if (!answer.ok) throw new Error(`its host answered ${answer.status}`);
  return WebAssembly.compile(await answer.arrayBuffer());
}

/**
 * @param {WebAssembly.Module} code
 * @returns {Promise<WeftExports>}
 */
const startWeft = (code) => new Promise((resolve, reject) => {
  instantiateWeft({
    instantiateWasm(imports, receive) {
      WebAssembly.instantiate(code, imports).then(receive).catch(reject);
      return {};
    },
  }).then(resolve, reject);
});

/**
 * @param {WeftExports} weft @param {WorkerRequest} request
 * @returns {WorkerAnswer}
 */
function answerWith(weft, { route, body }) {
  const keptMemory = 256 << 20; // A worker never gives memory back, so a larger one is ended.
  const encoder = new TextEncoder();
  const buffer = () => new Uint8Array(weft.HEAPU8.buffer, weft._buffer_data(), weft._buffer_size());
  try {
    const request = encoder.encode(route + body);
    weft._resize_buffer(request.length);
    buffer().set(request);
    const status = weft._answer_buffer(encoder.encode(route).length);
    return { status, bytes: buffer().slice(), spent: weft.HEAPU8.length > keptMemory };
  } catch (problem) {
    // No standard says what a browser throws when its stack is full.
    const sentence = /call stack|recursion/i.test(String(problem))
      ? "The program nests or recurses too deeply for this browser. `weft run` can go deeper."
      : `The run was ended, perhaps for want of memory (${problem}).`;
    return { status: 500, bytes: encoder.encode(sentence), spent: true };
  }
}

// The first message is Weft's code or its address, and is answered with the code, or why there is
// none. Each later one is a request.
self.onmessage = async (/** @type {MessageEvent<string | WebAssembly.Module>} */ { data }) => {
  try {
    const code = typeof data === "string" ? await compileWeft(data) : data;
    const weft = await startWeft(code);
    self.onmessage = (request) => {
      const answer = answerWith(weft, request.data);
      self.postMessage(answer, { transfer: [answer.bytes.buffer] });
    };
    self.postMessage(code);
  } catch (problem) {
    self.postMessage(problem instanceof Error ? problem.message : String(problem));
  }
};
