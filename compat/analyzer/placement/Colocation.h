namespace tftidy {

using Tie = ColocationConstraint;

} // namespace tftidy
