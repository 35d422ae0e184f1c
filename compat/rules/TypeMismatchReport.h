namespace tftidy::rules {

inline FindingBuilder reportMisfit(RuleContext &context,
                                   const TypeMismatches::TypeMismatch &mismatch,
                                   llvm::StringRef advice) {
  return reportTypeMismatch(context, mismatch, advice);
}

} // namespace tftidy::rules
