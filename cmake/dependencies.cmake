# The library's third-party code, gathered in one interface target. packages.txt names the Debian packages.
find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(LibXml2 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PkgConfig REQUIRED)
find_package(SQLite3 REQUIRED)
find_library(XLSXWRITER xlsxwriter REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
# oneDNN's own CMake package demands OpenCL headers, which its CPU functions do not need.
find_library(DNNL_LIBRARY dnnl REQUIRED)
find_library(STEMMER_LIBRARY stemmer REQUIRED)
find_library(CLD2_LIBRARY cld2 REQUIRED)

add_library(conspect_dependencies INTERFACE)
target_link_libraries(conspect_dependencies INTERFACE
  ${CLD2_LIBRARY}
  ${DNNL_LIBRARY}
  ${STEMMER_LIBRARY}
  CURL::libcurl
  Eigen3::Eigen
  fmt::fmt
  ICU::i18n
  ICU::uc
  LibXml2::LibXml2
  nlohmann_json::nlohmann_json
  OpenMP::OpenMP_CXX
  OpenSSL::Crypto
  PkgConfig::HWY
  PkgConfig::XXHASH
  PkgConfig::ZIP
  SQLite::SQLite3
  ${XLSXWRITER}
  ZLIB::ZLIB
)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # The kernels keep vectors in arrays, which takes vectors of a fixed size.
  target_compile_definitions(conspect_dependencies INTERFACE
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
endif()
