#pragma once

#include "diagnostics/Finding.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <map>
#include <string>

namespace tftidy {

/// The findings that a team has agreed to live with. Each is known by what its fingerprint is made
/// of, spelt out, so that a change to the file can be reviewed.
class Baseline {
public:
  static llvm::Expected<Baseline> parse(llvm::StringRef text);
  /// Sorted, and one finding a line.
  void write(llvm::raw_ostream &os) const;

  /// Takes the findings that are known for the model at `path` out of `report`. If none are, those
  /// of the same model in another form or export count.
  void hide(llvm::StringRef path, FileReport &report,
            llvm::function_ref<bool(llvm::StringRef rule)> hasRun) const;

  /// Makes the findings of `report` all that is known for `path`.
  void record(llvm::StringRef path, const FileReport &report);
  /// As above, but keeps what was known of the rules for which `wasJudged` is false.
  void record(llvm::StringRef path, const FileReport &report,
              llvm::function_ref<bool(llvm::StringRef rule)> wasJudged);
  void forgetIf(llvm::function_ref<bool(llvm::StringRef path)> isGone);

  /// What all the forms and exports of the model at `path` have in common.
  static std::string modelOf(llvm::StringRef path);

private:
  struct Key {
    std::string rule;
    std::string metaGraph;
    std::string subject;

    auto operator<=>(const Key &) const = default;
  };
  using Counts = std::map<Key, std::uint64_t>;

  static Key keyOf(const Finding &finding);
  /// What is known for `path`, or else for the newest other form or export; null if nothing is.
  const std::pair<const std::string, Counts> *find(llvm::StringRef path) const;

  /// By model, and then by the path of each of its forms and exports.
  std::map<std::string, std::map<std::string, Counts>> models;
};

} // namespace tftidy
