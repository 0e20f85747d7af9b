find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
require(Python_FOUND "Python's headers (python3-dev)")
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core native/call.cpp native/module.cpp NB_SUPPRESS_WARNINGS)
target_link_libraries(_core PRIVATE conspect_commands)
# Another package in the process may bring its own copy of a header-only library.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
install(TARGETS _core DESTINATION conspect)
