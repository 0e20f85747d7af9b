# The program, its shell completions, and the library as the package that find_package(conspect) finds.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/conspect)
install(TARGETS conspect_cli)
install(TARGETS conspect EXPORT conspect-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/conspect TYPE INCLUDE)
install(EXPORT conspect-targets NAMESPACE conspect:: DESTINATION ${package_folder})
write_basic_package_version_file(conspect-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/conspect-config.cmake cmake/dependencies.cmake cmake/require.cmake packages.txt
              ${PROJECT_BINARY_DIR}/conspect-config-version.cmake
        DESTINATION ${package_folder})

install(FILES cli/completions/conspect.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME conspect)
install(FILES cli/completions/conspect.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _conspect)
install(FILES cli/completions/conspect.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(FILES LICENSE TYPE DOC)
