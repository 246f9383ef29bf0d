if(NOT EMSCRIPTEN)
  return()
endif()

# The limits on nesting are made for a native stack of 8 MiB. Emscripten's own is 64 KiB. At the
# bottom of memory, a stack that does overflow traps and damages nothing.
add_link_options(-sSTACK_SIZE=16MB -sINITIAL_MEMORY=32MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB
                 -sWASM_BIGINT -Wl,--stack-first -sAUTO_NATIVE_LIBRARIES=0)

# worker.js and worker.wasm, which the browser runs.
set(worker_script ${CMAKE_CURRENT_SOURCE_DIR}/page/worker.js)
add_executable(worker exports.cpp)
target_link_libraries(worker PRIVATE weft_playground)
target_link_options(worker PRIVATE --no-entry -sENVIRONMENT=worker -sMODULARIZE
                    -sEXPORT_NAME=instantiateWeft -sDYNAMIC_EXECUTION=0
                    --extern-post-js=${worker_script})
set_target_properties(worker PROPERTIES LINK_DEPENDS ${worker_script})

# Node runs this one, once.
add_executable(write_page write_page.cpp)
target_link_libraries(write_page PRIVATE weft_playground)
target_link_options(write_page PRIVATE -O0 -sASSERTIONS=0 -sENVIRONMENT=node -sNODERAWFS)

add_custom_target(site DEPENDS worker write_page)
