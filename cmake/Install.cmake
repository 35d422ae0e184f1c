# What is installed, in three components: `program`, which the .deb holds; `libraries`, for programs
# that add rules; and `wheel`, which only pip's build has.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The binary holds code of these packages, so their notices go with it.
function(tftidy_install_licences component destination)
  install(FILES LICENSE DESTINATION ${destination} COMPONENT ${component} ${ARGN})
  foreach(package libabsl-dev libcli11-dev libgif-dev libicu-dev
                  libjpeg62-turbo-dev libmlir-22-dev libpng-dev
                  libprotobuf-dev libre2-dev libtomlplusplus-dev libzstd-dev llvm-22-dev
                  nlohmann-json3-dev zlib1g-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${destination}/third-party
            RENAME ${package}.txt OPTIONAL COMPONENT ${component} ${ARGN})
  endforeach()
endfunction()

if(SKBUILD)
  install(TARGETS tf-tidy DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel EXCLUDE_FROM_ALL)
  tftidy_install_licences(wheel ${SKBUILD_METADATA_DIR}/licenses EXCLUDE_FROM_ALL)
endif()

# The program writes its own man page and completions, so they have every command.
set(made ${PROJECT_BINARY_DIR}/manual)
add_custom_command(
  OUTPUT ${made}/tf-tidy.1.gz ${made}/tf-tidy ${made}/_tf-tidy ${made}/tf-tidy.fish
  COMMAND tf-tidy man > ${made}/tf-tidy.1
  COMMAND gzip -9nf ${made}/tf-tidy.1
  COMMAND tf-tidy completions bash > ${made}/tf-tidy
  COMMAND tf-tidy completions zsh > ${made}/_tf-tidy
  COMMAND tf-tidy completions fish > ${made}/tf-tidy.fish
  DEPENDS tf-tidy
  COMMENT "Writing the man page and the completions")
add_custom_target(tftidy_manual ALL DEPENDS ${made}/tf-tidy.1.gz)
file(MAKE_DIRECTORY ${made})

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS tf-tidy)
install(FILES ${made}/tf-tidy.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/tf-tidy DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${made}/_tf-tidy DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES ${made}/tf-tidy.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC)
tftidy_install_licences(program ${CMAKE_INSTALL_DOCDIR})

# `tftidy::tftidy` is all the libraries, and the flags that code linked with them needs.
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/tf-tidy)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/tf-tidy)
get_property(libraries GLOBAL PROPERTY TFTIDY_LIBRARIES)
get_directory_property(link_options LINK_OPTIONS)
add_library(tftidy INTERFACE)
target_link_libraries(tftidy INTERFACE tftidy_cli tftidy_llvm_headers)
target_compile_features(tftidy INTERFACE cxx_std_20)
# The generated headers count on what the precompiled one includes.
target_compile_options(tftidy INTERFACE -fno-pie -includePrecompiled.h)
target_link_options(tftidy INTERFACE $<INSTALL_INTERFACE:${link_options}>)
target_include_directories(tftidy SYSTEM INTERFACE $<INSTALL_INTERFACE:${headers}>)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME libraries)
install(TARGETS tftidy tftidy_messages ${libraries} EXPORT tftidy
        ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/tf-tidy)
foreach(library IN LISTS libraries)
  get_target_property(written ${library} SOURCE_DIR)
  get_target_property(generated ${library} BINARY_DIR)
  install(DIRECTORY ${written} ${generated} DESTINATION ${headers}
          FILES_MATCHING REGEX "\\.(h|def|h\\.inc)$" PATTERN CMakeFiles EXCLUDE)
endforeach()
install(CODE "
  include(\"${PROJECT_SOURCE_DIR}/cmake/InstallHeaders.cmake\")
  set(headers \"${headers}\")
  get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}/\" ABSOLUTE)
  cmake_path(ABSOLUTE_PATH headers BASE_DIRECTORY \${prefix})
  tftidy_finish_headers(\"${PROJECT_SOURCE_DIR}\" \"\$ENV{DESTDIR}\${headers}\")")
install(FILES cmake/Precompiled.h DESTINATION ${headers})
install(EXPORT tftidy DESTINATION ${package} NAMESPACE tftidy:: FILE Targets.cmake)
write_basic_package_version_file(tf-tidy-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/tf-tidy-config.cmake cmake/Dependencies.cmake
              ${PROJECT_BINARY_DIR}/tf-tidy-config-version.cmake DESTINATION ${package})

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} program /)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The tf-tidy maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "linter and fixer for TensorFlow graphs")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Finds colocation faults, misused refs, aliased resources and races in GraphDefs,
MetaGraphs, SavedModels and TensorFlow MLIR, and migrates ref variables to
resource variables. It does not need TensorFlow.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libdnnl2)
include(CPack)
