namespace tftidy {

using Contents = HandleData;

} // namespace tftidy
