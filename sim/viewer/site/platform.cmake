# What the whole build needs to know when it is for WebAssembly.

# The playground needs none of these. Leaving them out saves their libraries, and build time.
set(native_only host/ cli/ python/ sdk/ viewer/serve/ "output/pictures/librsvg\\.cpp"
    "commands/(collective|compare|host|machine|roofline|shared/poisson|solve|sweep|validate)/")
list(JOIN native_only | native_only)
set(weft_native_only "/sim/(${native_only})")

add_compile_options(-fwasm-exceptions)
add_link_options(-fwasm-exceptions)

# The warnings and the tuning flags are chosen for GCC.
add_compile_options(-Wno-shadow -Wno-ignored-optimization-argument)

# Headers and scripts that hold no machine code are the host's.
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE BOTH)

# The host's own include folder would bring its C library too. So links to the libraries that can be
# used as headers alone are gathered in another.
set(borrowed ${PROJECT_BINARY_DIR}/borrowed)
file(MAKE_DIRECTORY ${borrowed})
include_directories(SYSTEM ${borrowed})
foreach(header IN ITEMS boost/version.hpp cereal/cereal.hpp fmt/format.h hwy/highway.h
                        nlohmann/json.hpp toml++/toml.h tsl/robin_map.h unicode/utf8.h)
  cmake_path(GET header PARENT_PATH folder)
  find_path(WEFT_HEADERS_${folder} ${header} PATHS /usr/local/include /usr/include REQUIRED)
  file(CREATE_LINK ${WEFT_HEADERS_${folder}}/${folder} ${borrowed}/${folder} SYMBOLIC)
endforeach()
add_compile_definitions(FMT_HEADER_ONLY BOOST_NO_CXX98_FUNCTION_BASE) # libc++ has no unary_function.

# Answers find_package(package) with a target that links nothing.
function(weft_borrow package target)
  add_library(${target} INTERFACE IMPORTED)
  file(CONFIGURE OUTPUT ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake CONTENT "")
endfunction()

weft_borrow(cereal cereal::cereal)
weft_borrow(fmt fmt::fmt)
weft_borrow(hwy hwy::hwy)
weft_borrow(nlohmann_json nlohmann_json::nlohmann_json)
weft_borrow(tomlplusplus tomlplusplus::tomlplusplus)
weft_borrow(tsl-robin-map tsl::robin_map)
