weft_reporting_library(weft_commands)

weft_embed(editor_style editor.css)
weft_embed(editor_markup editor.html)
weft_embed(editor_script paths.js edits.js workspace.js download.js syntax.js editor.js files.js
           markdown.js course.js guide.js panes.js playground.js)
weft_embed(welcome_text welcome.md)

find_path(WEFT_CODEMIRROR lib/codemirror.js PATHS /usr/share/javascript/codemirror
          NO_CMAKE_FIND_ROOT_PATH DOC "The folder of CodeMirror 5, the playground's editor")
find_path(WEFT_MARKDOWN_IT markdown-it.js PATHS /usr/share/javascript/markdown-it
          NO_CMAKE_FIND_ROOT_PATH DOC "The folder of markdown-it, which reads the playground's lessons")
if(WEFT_CODEMIRROR AND WEFT_MARKDOWN_IT)
  weft_embed(libraries_style ${WEFT_CODEMIRROR}/lib/codemirror.css)
  weft_embed(libraries_script ${WEFT_CODEMIRROR}/lib/codemirror.js
             ${WEFT_CODEMIRROR}/addon/mode/simple.js ${WEFT_MARKDOWN_IT}/markdown-it.js)
else()
  message(WARNING "Without libjs-codemirror and libjs-markdown-it, `weft serve` will refuse to start")
  weft_embed(libraries_style)
  weft_embed(libraries_script)
endif()
