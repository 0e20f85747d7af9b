cmake_minimum_required(VERSION 3.22)
project(conspect VERSION 0.1.0 LANGUAGES NONE)

set(CONSPECT_PACKAGES_FILE ${PROJECT_SOURCE_DIR}/packages.txt)
include(cmake/require.cmake)
include(CheckLanguage)
check_language(CXX)
require(CMAKE_CXX_COMPILER "a C++ compiler")
enable_language(C CXX)

option(CONSPECT_TESTS "Build the tests" OFF)
option(CONSPECT_FUZZERS "Build the fuzzers, with Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/unity.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(conspect STATIC ${library_sources})
compile_by_folder(conspect)
target_include_directories(conspect PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
target_compile_features(conspect INTERFACE cxx_std_20)
target_compile_definitions(conspect PRIVATE CONSPECT_VERSION="${PROJECT_VERSION}")
target_link_libraries(conspect PRIVATE conspect_dependencies)

# The check for use after scope keeps a kernel's sums out of registers, which makes it many times slower. Its loads and
# stores are still checked.
if(CMAKE_CXX_FLAGS MATCHES -fsanitize=address)
  set(kernels ${library_sources})
  list(FILTER kernels INCLUDE REGEX "/(attention|byte_product|byte_tiles|float_product|kernels|vector_math).cpp$")
  set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize-address-use-after-scope")
endif()

file(GLOB embedded_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} web/* src/text/languages/* src/*/lists/*)
embed_files(conspect ${embedded_files})

# All of the command but its entry point, which Python shares.
find_package(CLI11)
require(CLI11_FOUND CLI11)
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER command_sources EXCLUDE REGEX "/main.cpp$")
add_library(conspect_commands STATIC ${command_sources})
compile_by_folder(conspect_commands)
target_include_directories(conspect_commands PUBLIC src INTERFACE cli)
target_compile_definitions(conspect_commands PUBLIC CONSPECT_VERSION="${PROJECT_VERSION}")
target_link_libraries(conspect_commands PUBLIC conspect fmt::fmt PRIVATE CLI11::CLI11)

if(SKBUILD)
  add_subdirectory(python)
  return()
endif()

add_executable(conspect_cli cli/main.cpp)
set_target_properties(conspect_cli PROPERTIES OUTPUT_NAME conspect)
target_link_libraries(conspect_cli PRIVATE conspect_commands)
include(cmake/install.cmake)

if(CONSPECT_TESTS)
  add_subdirectory(tests)
endif()
if(CONSPECT_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()

foreach(probe d2cs_probe encoder_probe report_probe screen_probe)
  add_executable(${probe} EXCLUDE_FROM_ALL bench/${probe}.cpp)
  target_include_directories(${probe} PRIVATE src)
  target_link_libraries(${probe} PRIVATE conspect conspect_dependencies)
endforeach()
