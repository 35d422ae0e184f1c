namespace tftidy::backend {

using Machine = DeviceContext;

} // namespace tftidy::backend
