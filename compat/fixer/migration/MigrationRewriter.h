namespace tftidy {

using Rewriter = MigrationRewriter;

} // namespace tftidy
