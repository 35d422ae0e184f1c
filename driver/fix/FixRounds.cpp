#include "driver/fix/FixRounds.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/view/BuildGraph.h"
#include "driver/lint/FetchTracker.h"
#include "driver/lint/Suppressions.h"
#include "driver/settings/Validate.h"
#include "ops/History.h"

namespace tftidy {
namespace {

/// One repair can bring the next to light, such as another pair in a race. Real chains are short.
constexpr unsigned mostRounds = 16;

/// Makes the small repairs that the policy accepts, or if there are none, the migrations: those
/// need a graph that is otherwise sound. Returns false if there is nothing more to do.
bool fixOnce(LintSession &session, const FixPolicy &policy, FileFixes &fixes) {
  std::vector<Finding> &findings = session.findings;
  llvm::erase_if(findings,
                 [&](const Finding &finding) { return !policy.accepts(finding, *session.graph); });
  bool onlyMigrations = llvm::all_of(findings, isMigration);
  if (!onlyMigrations)
    llvm::erase_if(findings, isMigration);
  if (findings.empty())
    return false;

  auto repairs =
      llvm::map_to_vector(findings, [](const Finding &finding) { return &*finding.repair; });
  if (onlyMigrations)
    llvm::append_range(fixes.renamings, session.fixer.migrate(repairs));
  else
    session.fixer.repair(repairs);
  llvm::append_range(fixes.caveats, session.fixer.caveats());
  if (fixes.fixed.empty())
    fixes.fixed = std::move(findings);
  else
    llvm::move(findings, std::back_inserter(fixes.fixed));
  // With resources, a race is between other nodes, and may now have an unsafe fix.
  return !onlyMigrations || policy.allowsUnsafe;
}

} // namespace

bool isMigration(const Finding &fixed) {
  return fixed.repair->kind == FixRequest::Kind::MigrateState;
}

llvm::Expected<FixPolicy> FixPolicy::make(const FixOptions &options) {
  FixPolicy policy;
  policy.allowsUnsafe = options.allowsUnsafe;

  for (const std::string &text : options.variables) {
    llvm::Expected<llvm::GlobPattern> glob = llvm::GlobPattern::create(text);
    if (!glob)
      return llvm::createStringError("--variables: " + quote(text) +
                                     " is not a glob: " + llvm::toString(glob.takeError()));
    policy.variables.push_back(std::move(*glob));
  }

  if (!options.targetVersion.empty())
    if (llvm::Error error = parseRelease(options.targetVersion).moveInto(policy.oldTarget))
      return llvm::createStringError("--target-version: " + llvm::toString(std::move(error)));
  return policy;
}

bool FixPolicy::accepts(const Finding &finding, const Graph &graph) const {
  if (!finding.fix || (finding.fix->safety == Safety::Unsafe && !allowsUnsafe))
    return false;
  if (!isMigration(finding)) // The conversion of control flow comes after all rounds.
    return finding.rule != rules::graphV1ControlFlow.info.name;
  if (!allowsMigrations)
    return false;
  const Node &node = *graph.nodes[finding.repair->nodes.front()];
  return variables.empty() || llvm::any_of(variables, [&](const llvm::GlobPattern &glob) {
           return glob.match(node.hasName ? node.name : node.stringAttribute("shared_name"));
         });
}

ResolvedSettings withEveryRule(ResolvedSettings settings) {
  std::vector<std::string> select = {"*"};
  for (const rules::Rule *rule : settings.knownRules)
    if (rule->isOptIn && settings.selection.contains(*rule))
      select.push_back(rule->info.name.str());
  settings.selection = llvm::cantFail(rules::Selection::make(select, {}, settings.knownRules));
  return settings;
}

llvm::Expected<llvm::StringMap<std::size_t>> fixModel(Model &model,
                                                      const ResolvedSettings &settings,
                                                      const FixPolicy &policy, FileFixes &fixes) {
  llvm::StringMap<std::size_t> errors;
  FetchTracker fetches(settings);
  ResolvedSettings everyRule = withEveryRule(settings);
  Suppressions suppressions(model.file, settings);
  for (ImportedModule &program : model.programs) {
    std::size_t fixedBefore = fixes.fixed.size();
    for (unsigned round = 0; round < mostRounds; ++round) {
      LintSession session(program, everyRule);
      if (round == 0) {
        fetches.add(session.analyses);
        for (const Finding &finding : session.findings)
          errors[finding.rule] += finding.severity == Severity::Error ? 1 : 0;
      }
      llvm::erase_if(session.findings, [&](const Finding &finding) {
        return !settings.runs(finding.rule) || suppressions.hides(finding);
      });
      if (!fixOnce(session, policy, fixes))
        break;
    }
    if (model.programs.size() > 1)
      for (Finding &finding : llvm::drop_begin(fixes.fixed, fixedBefore))
        finding.metaGraph = program.tags;

    if (std::size_t target = history::indexOf(settings.assumptions.targetRelease);
        target + 1 < history::releases().size()) {
      bool checksShapes = history::releasesWhere(
          ops::AssignVariableOp, history::Fact::Kind::HasAttribute, "validate_shape")[target];
      std::unique_ptr<Graph> graph = buildGraph(*program.module, *program.ops);
      Analyses analyses(*graph, settings.assumptions);
      fixes.strippedNodes += stripNewerAttributes(analyses, model.context.get(), !checksShapes);
    }
  }
  if (!model.programs.empty())
    if (llvm::Error error = fetches.finish())
      return error;
  return errors;
}

} // namespace tftidy
