# The library's third-party code, gathered in one interface target. packages.txt names the Debian packages.
foreach(request CURL "Eigen3 NO_MODULE" fmt "ICU COMPONENTS uc i18n" LibXml2 nlohmann_json "OpenMP COMPONENTS CXX"
                "OpenSSL COMPONENTS Crypto" PkgConfig SQLite3 ZLIB)
  separate_arguments(request)
  find_package(${request} QUIET)
  list(GET request 0 package)
  require(${package}_FOUND ${package})
endforeach()
foreach(library hwy xxhash zip)
  pkg_check_modules(${library} QUIET IMPORTED_TARGET lib${library})
  require(${library}_FOUND lib${library})
endforeach()
# oneDNN's own CMake package demands OpenCL headers, which its CPU functions do not need.
foreach(library cld2 dnnl stemmer xlsxwriter)
  find_library(${library}_LIBRARY ${library})
  require(${library}_LIBRARY lib${library})
endforeach()

add_library(conspect_dependencies INTERFACE IMPORTED)
target_link_libraries(conspect_dependencies INTERFACE
  ${cld2_LIBRARY}
  ${dnnl_LIBRARY}
  ${stemmer_LIBRARY}
  CURL::libcurl
  Eigen3::Eigen
  fmt::fmt
  ICU::i18n
  ICU::uc
  LibXml2::LibXml2
  nlohmann_json::nlohmann_json
  OpenMP::OpenMP_CXX
  OpenSSL::Crypto
  PkgConfig::hwy
  PkgConfig::xxhash
  PkgConfig::zip
  SQLite::SQLite3
  ${xlsxwriter_LIBRARY}
  ZLIB::ZLIB
)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # The kernels keep vectors in arrays, which takes vectors of a fixed size.
  target_compile_definitions(conspect_dependencies INTERFACE
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
endif()
