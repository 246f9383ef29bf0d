// The playground's back end under `weft serve`: the server that sent the page.

/** @type {BackEnd} */
const serverBackEnd = {
  async ask(route, body, signal) {
    try {
      return await fetch(`/${route}`, { method: "POST", body, signal });
    } catch (problem) {
      throw signal.aborted ? problem : new Error(`Is weft serve still running? ${problem}`);
    }
  },
};
