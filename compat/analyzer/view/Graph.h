namespace tftidy {

using Traits = SourceFormat;

} // namespace tftidy
