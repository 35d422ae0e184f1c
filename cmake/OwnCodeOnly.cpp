// A plugin for clang-tidy that keeps its checks to the project's own declarations. Without it they
// load and walk the whole precompiled header for each file, only to drop what they find there.

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

namespace {

class ScopeNarrower : public clang::ASTConsumer {
  void HandleTranslationUnit(clang::ASTContext &context) override {
    const clang::SourceManager &sources = context.getSourceManager();
    std::vector<clang::Decl *> own;
    for (clang::Decl *decl : context.getTranslationUnitDecl()->noload_decls())
      if (decl->getLocation().isValid() && !sources.isInSystemHeader(decl->getLocation()))
        own.push_back(decl);
    context.setTraversalScope(own);
  }
};

class OwnCodeOnly : public clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &,
                                                        llvm::StringRef) override {
    return std::make_unique<ScopeNarrower>();
  }
  bool ParseArgs(const clang::CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<OwnCodeOnly> registration("own-code-only", "");

} // namespace
