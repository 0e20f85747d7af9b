cmake_minimum_required(VERSION 3.22)
project(conspect VERSION 0.1.0 LANGUAGES C CXX)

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

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(conspect STATIC ${library_sources})
target_include_directories(conspect PUBLIC include PRIVATE src)
target_compile_definitions(conspect PRIVATE CONSPECT_VERSION="${PROJECT_VERSION}")
target_link_libraries(conspect PRIVATE conspect_dependencies)

file(GLOB embedded_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} web/* src/text/languages/* src/*/lists/*)
embed_files(conspect ${embedded_files})

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(conspect_cli ${cli_sources})
target_include_directories(conspect_cli PRIVATE src)
target_compile_definitions(conspect_cli PRIVATE CONSPECT_VERSION="${PROJECT_VERSION}")
set_target_properties(conspect_cli PROPERTIES OUTPUT_NAME conspect)
target_link_libraries(conspect_cli PRIVATE conspect CLI11::CLI11 fmt::fmt)

if(CONSPECT_TESTS)
  add_subdirectory(tests)
endif()
if(CONSPECT_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()

add_executable(d2cs_probe EXCLUDE_FROM_ALL bench/d2cs_probe.cpp)
target_include_directories(d2cs_probe PRIVATE src)
target_link_libraries(d2cs_probe PRIVATE conspect conspect_dependencies)

add_executable(encoder_probe EXCLUDE_FROM_ALL bench/encoder_probe.cpp)
target_include_directories(encoder_probe PRIVATE src)
target_link_libraries(encoder_probe PRIVATE conspect conspect_dependencies)

add_executable(screen_probe EXCLUDE_FROM_ALL bench/screen_probe.cpp)
target_include_directories(screen_probe PRIVATE src)
target_link_libraries(screen_probe PRIVATE conspect conspect_dependencies)

add_executable(report_probe EXCLUDE_FROM_ALL bench/report_probe.cpp)
target_include_directories(report_probe PRIVATE src)
target_link_libraries(report_probe PRIVATE conspect conspect_dependencies)
