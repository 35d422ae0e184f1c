namespace tftidy {

template <typename T>
using Runs = SlabAllocator<T>;

} // namespace tftidy
