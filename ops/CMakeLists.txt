tftidy_library(ops tftidy_dialects tftidy_tensor)

# ccache does not see what `#embed` reads, so the table's hash goes on the command line.
function(tftidy_embeds source table)
  file(SHA1 ${CMAKE_CURRENT_SOURCE_DIR}/${table} hash)
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS TFTIDY_TABLE_${hash})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
endfunction()
tftidy_embeds(Registry.cpp registry.jsonl)
tftidy_embeds(BufferUse.cpp buffer_use.tsv)
tftidy_embeds(History.cpp history.tsv)
tftidy_embeds(History.cpp packages.tsv)
tftidy_embeds(OtherKernels.cpp xla_ops.txt)
