weft_reporting_library(weft_commands)

weft_embed(editor_style editor.css)
weft_embed(editor_markup editor.html)
weft_embed(editor_script workspace.js archive.js syntax.js playground.js)

find_path(WEFT_CODEMIRROR lib/codemirror.js PATHS /usr/share/javascript/codemirror
          DOC "The folder of CodeMirror 5, the editor of `weft serve`")
if(WEFT_CODEMIRROR)
  weft_embed(codemirror_style ${WEFT_CODEMIRROR}/lib/codemirror.css)
  weft_embed(codemirror_script ${WEFT_CODEMIRROR}/lib/codemirror.js
             ${WEFT_CODEMIRROR}/addon/mode/simple.js)
else()
  message(WARNING "Without CodeMirror (libjs-codemirror), `weft serve` will refuse to start")
  weft_embed(codemirror_style)
  weft_embed(codemirror_script)
endif()
