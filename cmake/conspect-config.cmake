# Defines conspect::conspect. The library is static, so a program needs the libraries that it was built with.
set(CONSPECT_PACKAGES_FILE ${CMAKE_CURRENT_LIST_DIR}/packages.txt)
include(${CMAKE_CURRENT_LIST_DIR}/require.cmake)
if(NOT TARGET conspect::conspect)
  include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/conspect-targets.cmake)
endif()
