// Colors for the editor, by file extension. They are a help to the eye, and parse nothing.

/** @param {string} words With blanks between them. @param {string} token */
const wordsRule = (words, token) =>
  ({ regex: RegExp(`(?:${words.replace(/ /g, "|")})\\b`), token });

function defineModes() {
  const common = [
    { regex: /"[^"]*"?/, token: "string" },
    { regex: /\d[\w.]*/, token: "number" },
    { regex: /\w+/, token: null },
  ];
  /** @param {RegExp} end */
  const commentUntil = (end) => [
    { regex: end, token: "comment", next: "start" },
    { regex: /.*/, token: "comment" },
  ];
  CodeMirror.defineSimpleMode("w", {
    start: [
      { regex: /\/\/.*/, token: "comment" },
      { regex: /\/\*/, token: "comment", next: "comment" },
      { regex: /[∀∑←]|<-/, token: "keyword" },
      wordsRule("import const param socket function inline main let in if else while for forall " +
        "forever parallel phase return break struct union print assert flip fifo " +
        "iterator stream filter reset", "keyword"),
      wordsRule("sp xp f32 i16 u16 i32 u32 u64 wv", "type"),
      ...common,
    ],
    comment: commentUntil(/.*?\*\//),
  });
  CodeMirror.defineSimpleMode("paint", {
    start: [
      { regex: /\(\*/, token: "comment", next: "comment" },
      { regex: /'\w+/, token: "string" },
      wordsRule("include param let define if then else for in", "keyword"),
      { regex: /\w+(?=\()/, token: "builtin" },
      ...common,
    ],
    comment: commentUntil(/.*?\*\)/),
  });
  CodeMirror.defineSimpleMode("toml", {
    start: [
      { regex: /#.*/, token: "comment" },
      { regex: /\[[\w.]+\]/, token: "keyword", sol: true },
      ...common,
    ],
  });
}
