// What the playground is given: see playground.hpp.

interface Library { first: string; project: string; welcome: string; files: SourceText[] }

/** Where programs are compiled and run. */
interface BackEnd {
  /**
   * Gives what `Playground::route` does. An answer that is not `ok` is a sentence on why the work was
   * stopped. It rejects if the work is cancelled, or with such a sentence if the back end is lost.
   */
  ask(route: string, body: string, signal: AbortSignal): Promise<Response>;
}

/** See download.hpp. */
interface DownloadParts {
  problem?: string;
  experiment: string;
  data: { name: string; size: number }[];
  folders: string[];
}

interface Edit {
  /** Null if the file is deleted. */
  text: string | null;
  /** The digest of the original when the edit began. Release 0.1 stored none. */
  base?: number;
}
/** What the browser keeps of one program. It must open in every later release. */
interface StoredEdits {
  parameters: string;
  edits: [name: string, text: Edit["text"], base?: number][];
}

interface Dialog extends HTMLElement { showModal(): void; close(): void }

// As much of CodeMirror 5 as the playground uses.
interface EditorDocument {
  getValue(): string;
  setValue(text: string): void;
  lineCount(): number;
  addLineClass(line: number, where: string, name: string): unknown;
  removeLineClass(line: unknown, where: string, name: string): void;
  addLineWidget(line: number, node: HTMLElement): { clear(): void };
}
interface CodeEditor {
  on(event: string, listener: (view: CodeEditor, event: KeyboardEvent) => void): void;
  addKeyMap(keys: Record<string, string | (() => void)>): void;
  swapDoc(document: EditorDocument): void;
  setCursor(line: number, column: number): void;
  scrollIntoView(place: null, margin: number): void;
  somethingSelected(): boolean;
  execCommand(name: string): void;
  hasFocus(): boolean;
  focus(): void;
  refresh(): void;
}
declare const CodeMirror: {
  (parent: HTMLElement, options: object): CodeEditor;
  Doc(text: string, mode: string): EditorDocument;
  defineSimpleMode(name: string, states: object): void;
};

// As much of markdown-it.
interface Token {
  type: string;
  tag: string;
  /** 1 opens an element, and -1 closes it. */
  nesting: number;
  hidden: boolean;
  content: string;
  children: Token[] | null;
  attrGet(name: string): string;
}
declare function markdownit(options: object): {
  parse(text: string, state: object): Token[];
  normalizeLinkText(url: string): string;
};
