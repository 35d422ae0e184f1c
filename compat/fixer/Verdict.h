namespace tftidy {

using Verdict = FixVerdict;

} // namespace tftidy
