// What the playground is given: see playground.hpp.

interface Library { first: string; files: SourceText[] }

/** Where programs are compiled and run. */
interface BackEnd {
  /**
   * Gives what `Playground::route` does. An answer that is not `ok` is a sentence on why the work was
   * stopped. It rejects if the work is cancelled, or with such a sentence if the back end is lost.
   */
  ask(route: string, body: string, signal: AbortSignal): Promise<Response>;
}

// As much of CodeMirror 5 as the playground uses.
interface EditorDocument {
  getValue(): string;
  lineCount(): number;
  addLineClass(line: number, where: string, name: string): unknown;
  removeLineClass(line: unknown, where: string, name: string): void;
  addLineWidget(line: number, node: HTMLElement): { clear(): void };
}
interface Editor {
  on(event: string, listener: () => void): void;
  swapDoc(document: EditorDocument): void;
  setCursor(line: number, column: number): void;
  scrollIntoView(place: null, margin: number): void;
  focus(): void;
}
declare const CodeMirror: {
  (parent: HTMLElement, options: object): Editor;
  Doc(text: string, mode: string): EditorDocument;
  defineSimpleMode(name: string, states: object): void;
};
