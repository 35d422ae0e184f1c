namespace tftidy::backend {

using PartialShape = ElementShape;

} // namespace tftidy::backend
