namespace tftidy::backend {

using Entrances = NameResolver;

} // namespace tftidy::backend
