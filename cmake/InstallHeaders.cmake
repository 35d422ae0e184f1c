# Runs at install time, once the project's headers are in place: merges compat/ into them (see
# compat/README.md), and marks as internal those that are neither API nor released.

cmake_policy(VERSION 3.25)

function(tftidy_finish_headers source destination)
  file(GLOB_RECURSE compat_headers RELATIVE ${source}/compat ${source}/compat/*.h ${source}/compat/*.def)
  foreach(header IN LISTS compat_headers)
    set(current "")
    if(EXISTS ${source}/${header})
      file(READ ${source}/${header} current)
      string(APPEND current "\n")
    endif()
    file(READ ${source}/compat/${header} old_names)
    file(WRITE ${destination}/${header} "${current}${old_names}")
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES ${destination}/${header})
  endforeach()

  file(READ ${source}/compat/released.txt released)
  file(READ ${source}/docs/install.md manual)
  file(GLOB_RECURSE installed RELATIVE ${destination} ${destination}/*.h)
  foreach(header IN LISTS installed)
    string(FIND "${released}" "\n${header}" in_release)
    string(FIND "${manual}" "`${header}`" in_manual)
    if(in_release EQUAL -1 AND in_manual EQUAL -1 AND EXISTS ${source}/${header})
      file(READ ${destination}/${header} content)
      file(WRITE ${destination}/${header}
           "// Internal to tf-tidy: not part of the API, which docs/install.md lists.\n${content}")
    endif()
  endforeach()
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()
