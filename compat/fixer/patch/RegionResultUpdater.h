namespace tftidy {

using Threading = RegionResultUpdater;

} // namespace tftidy
