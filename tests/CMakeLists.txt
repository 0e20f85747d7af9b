find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(conspect_tests ${test_sources})
compile_together(conspect_tests)
target_include_directories(conspect_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(conspect_tests PRIVATE CONSPECT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Two types of one name would link without a word, and share a destructor. In one source they do not compile.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.h ${PROJECT_SOURCE_DIR}/src/*.h)
list(FILTER headers EXCLUDE REGEX "-inl.h$")
list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"\n")
list(JOIN headers "" headers)
file(CONFIGURE OUTPUT all_headers.cpp CONTENT "@headers@")
target_sources(conspect_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/all_headers.cpp)
# The time goes to compiling the tests, not to running them.
target_compile_options(conspect_tests PRIVATE -O0)
# The linker would give the library this file's unoptimised copy of the JSON code, which loads models slowly.
set_source_files_properties(embed/transformer_encoder_test.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_link_libraries(conspect_tests PRIVATE conspect conspect_dependencies GTest::gmock rapidcheck)
set_target_properties(conspect_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(leiden_probe graph/leiden_probe.cpp)
target_include_directories(leiden_probe PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(leiden_probe PRIVATE conspect)
set_target_properties(leiden_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(t5_probe neural/t5_probe.cpp)
target_include_directories(t5_probe PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(t5_probe PRIVATE conspect fmt::fmt)
set_target_properties(t5_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
