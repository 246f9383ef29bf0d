// The worker that runs Weft. It is appended to the script that emscripten writes for exports.cpp.

/**
 * Takes bytes, since compiling a stream would need the host to know their MIME type.
 * @param {ArrayBuffer} code
 * @returns {Promise<WeftExports>}
 */
const startWeft = (code) => new Promise((resolve, reject) => {
  instantiateWeft({
    instantiateWasm(imports, receive) {
      WebAssembly.instantiate(code, imports).then(({ instance }) => receive(instance))
        .catch(reject);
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

// The first message is Weft's code, and is answered with what went wrong, if anything.
// Each later one is a request.
self.onmessage = async (/** @type {MessageEvent<ArrayBuffer>} */ { data }) => {
  try {
    const weft = await startWeft(data);
    self.onmessage = (request) => {
      const answer = answerWith(weft, request.data);
      self.postMessage(answer, { transfer: [answer.bytes.buffer] });
    };
    self.postMessage("");
  } catch (problem) {
    self.postMessage(String(problem));
  }
};
