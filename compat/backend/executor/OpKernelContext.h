namespace tftidy::backend {

using OpCall = OpKernelContext;

} // namespace tftidy::backend
