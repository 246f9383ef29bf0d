// The playground's back end on a static site: Weft itself, in a worker.

const cancellation = () => new DOMException("The work was cancelled.", "AbortError");

/**
 * Settles as the promise does, unless the signal comes first.
 * @template T
 * @param {AbortSignal} signal @param {Promise<T>} promise
 * @returns {Promise<T>}
 */
const unlessAborted = (signal, promise) => new Promise((resolve, reject) => {
  const abort = () => reject(cancellation());
  if (signal.aborted) abort();
  signal.addEventListener("abort", abort);
  promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
});

/**
 * Sends a message, and gives the worker's next.
 * @param {Worker} worker @param {unknown} message
 * @returns {Promise<any>}
 */
const exchangeWith = (worker, message) => new Promise((resolve, reject) => {
  worker.onmessage = ({ data }) => resolve(data);
  worker.onerror = () => reject(new Error("its worker did not run"));
  worker.postMessage(message);
});

/**
 * One worker answers the asks in turn. It cannot hear while it works, so it is stopped by ending
 * it, and the next ask starts another.
 * @implements {BackEnd}
 */
class WorkerBackEnd {
  /** @param {SiteFiles} files */
  constructor(files) {
    this.files = files;
    /**
     * Fetched once, for all the workers. Firefox would not let this page hold it compiled.
     * @type {ArrayBuffer | null}
     */
    this.code = null;
    this.maxSeconds = 60;
    /** @type {Promise<Worker> | null} */
    this.worker = null;
    /** @type {Promise<unknown>} */
    this.queue = Promise.resolve();
  }

  /** @param {string} route @param {string} body @param {AbortSignal} signal */
  ask(route, body, signal) {
    const turn = this.queue.then(() => this.work({ route, body }, signal));
    this.queue = turn.catch(() => {});
    return unlessAborted(signal, turn);
  }

  async start() {
    if (location.protocol === "file:") {
      throw new Error("A browser runs Weft only from a web server. Put this folder on one, or " +
        "run `python3 -m http.server` in it and open the address that it prints.");
    }
    /** @type {Worker | undefined} */
    let worker;
    try {
      this.code = this.code || await this.fetchCode();
      worker = new Worker(this.files.script);
      const fault = await exchangeWith(worker, this.code);
      if (fault) throw new Error(`this browser cannot start it (${fault})`);
      return worker;
    } catch (problem) {
      if (worker) worker.terminate();
      this.code = null;
      const reason = /** @type {Error} */ (problem).message;
      throw new Error(`Weft could not be loaded: ${reason}. Try again, or reload the page.`);
    }
  }

  async fetchCode() {
    const answer = await fetch(this.files.code);
    if (!answer.ok) throw new Error(`its host answered ${answer.status}`);
    return answer.arrayBuffer();
  }

  /** @param {WorkerRequest} request @param {AbortSignal} signal */
  async work(request, signal) {
    this.worker = this.worker || this.start();
    const worker = await this.worker.catch((problem) => {
      this.worker = null; // The next ask tries again.
      throw problem;
    });
    if (signal.aborted) throw cancellation();

    let timer = 0;
    let spent = true;
    try {
      /** @type {WorkerAnswer | undefined} */
      const answer = await unlessAborted(signal, Promise.race([
        exchangeWith(worker, request),
        new Promise((resolve) => (timer = setTimeout(resolve, this.maxSeconds * 1000))),
      ]));
      if (!answer) {
        return new Response(
          `The run was stopped after ${this.maxSeconds} s. \`weft run\` has no such limit.`,
          { status: 503 });
      }
      spent = answer.spent;
      return new Response(answer.bytes, { status: answer.status });
    } finally {
      clearTimeout(timer);
      if (spent) {
        worker.terminate();
        this.worker = null;
      }
    }
  }
}
