find_package(Boost 1.74 REQUIRED)
find_package(Threads REQUIRED)

weft_library(weft_report)
target_link_libraries(weft_viewer PRIVATE Boost::headers Threads::Threads)

# Beast is slow to optimise, and the time goes to the runs.
set_source_files_properties(server.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

# Compiles the files, which are in page/ unless their paths are absolute, in as assets::<name>.
function(embed name)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/page/ REGEX "^[^/]" OUTPUT_VARIABLE files)
  add_custom_command(
    OUTPUT ${name}.cpp
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} "-DFILES=${files}" -DOUTPUT=${name}.cpp
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS embed.cmake ${files}
    VERBATIM)
  target_sources(weft_viewer PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endfunction()

embed(replay_style replay.css)
embed(replay_markup replay.html)
embed(replay_script dom.js replay.js painter.js grid.js timeline.js inspector.js findings.js
      path.js player.js)
embed(editor_style editor.css)
embed(editor_markup editor.html)
embed(editor_script workspace.js archive.js syntax.js playground.js)

find_path(WEFT_CODEMIRROR lib/codemirror.js PATHS /usr/share/javascript/codemirror
          DOC "The folder of CodeMirror 5, the editor of `weft serve`")
if(WEFT_CODEMIRROR)
  embed(codemirror_style ${WEFT_CODEMIRROR}/lib/codemirror.css)
  embed(codemirror_script ${WEFT_CODEMIRROR}/lib/codemirror.js ${WEFT_CODEMIRROR}/addon/mode/simple.js)
else()
  message(WARNING "Without CodeMirror (libjs-codemirror), `weft serve` will refuse to start")
  embed(codemirror_style)
  embed(codemirror_script)
endif()
