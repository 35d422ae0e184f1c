llvm_map_components_to_libnames(llvm_libraries orcjit passes native NVPTX)

tftidy_library(backend tftidy_analyzer tftidy_tensor tftidy_formats ${llvm_libraries} ${CMAKE_DL_LIBS}
  ${RE2_LIBRARY} ${ICU_LIBRARY} ${JPEG_ARCHIVE} ${PNG_ARCHIVE} ${GIF_ARCHIVE} Iconv::Iconv
  MLIRAffineToStandard MLIRArithToLLVM MLIRBuiltinToLLVMIRTranslation MLIRControlFlowToLLVM
  MLIRFuncToLLVM MLIRLinalgTransforms MLIRLLVMToLLVMIRTranslation MLIRMathToLLVM MLIRMathTransforms
  MLIRMemRefToLLVM MLIRMathToLibm MLIRSCFToControlFlow
  MLIRGPUToNVVMTransforms MLIRNVVMToLLVMIRTranslation)
