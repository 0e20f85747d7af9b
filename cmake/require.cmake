# Stops unless the variable `found` is true, and names all that the build needs.
function(require found what)
  if(${found})
    return()
  endif()
  file(READ ${CONSPECT_PACKAGES_FILE} packages)
  string(REGEX REPLACE ".*\\[build\\]\n([^[]*).*" "\\1" packages "${packages}")
  string(REPLACE "\n" " " packages "${packages}")
  if(SKBUILD)
    string(APPEND packages "python3-dev")
  endif()
  message(FATAL_ERROR "Conspect needs ${what}, which was not found. On Debian 12, this installs all that it needs:\n"
                      " apt-get install ${packages}\n")
endfunction()
