namespace tftidy::backend {

using Side = ModelUnderTest;

} // namespace tftidy::backend
