# The Python package, laid out in build/python. It is left out where its headers are missing.
option(WEFT_PYTHON_MODULE "Build the Python package, if pybind11 is installed" ${PROJECT_IS_TOP_LEVEL})
if(NOT WEFT_PYTHON_MODULE)
  return()
endif()

# Debian's NumPy belongs to Debian's Python, which need not be the first on the PATH.
find_program(Python3_EXECUTABLE python3 HINTS /usr/bin)
find_package(Python3 3.10 QUIET COMPONENTS Interpreter Development.Module)
find_path(WEFT_PYBIND11_INCLUDE pybind11/pybind11.h)
if(NOT Python3_FOUND OR NOT WEFT_PYBIND11_INCLUDE)
  message(STATUS "No Python package: it needs the headers of Python and pybind11")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/weft)
Python3_add_library(weft_python MODULE WITH_SOABI module.cpp)
target_include_directories(weft_python SYSTEM PRIVATE ${WEFT_PYBIND11_INCLUDE})
target_link_libraries(weft_python PRIVATE weft_commands)
weft_optimise_lightly(weft_python)
set_target_properties(weft_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})

file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS weft/*.py weft/*.pyi weft/py.typed)
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC COPY_ON_ERROR)
endforeach()
