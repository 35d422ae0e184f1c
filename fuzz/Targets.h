// Each target gives any bytes to one reader, and then uses what was read. It returns whether the
// reader took them, and aborts if something that must hold for any input does not.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace tftidy::fuzz {

/// Also runs the checks, the reports, the fixes, the prover, the export and the conversions.
bool model(llvm::StringRef input);
/// The block of an index and then the shards, with "\n--\n" between them.
bool checkpoint(llvm::StringRef input);
/// The block of one shard.
bool v1Checkpoint(llvm::StringRef input);
bool image(llvm::StringRef input);
bool vocabulary(llvm::StringRef input);
bool npy(llvm::StringRef input);
bool configuration(llvm::StringRef input);
bool baseline(llvm::StringRef input);
bool report(llvm::StringRef input);
bool scenario(llvm::StringRef input);
bool opLibrary(llvm::StringRef input);

struct Target {
  llvm::StringLiteral name;
  bool (*run)(llvm::StringRef input);
};

/// The first three differ in the seeds that scripts/fuzz gives them.
inline constexpr Target targets[] = {
    {"protobuf", model},
    {"protobuf-text", model},
    {"mlir", model},
    {"checkpoint", checkpoint},
    {"npy", npy},
    {"configuration", configuration},
    {"baseline", baseline},
    {"report", report},
    {"scenario", scenario},
    {"op-library", opLibrary},
    {"v1-checkpoint", v1Checkpoint},
    {"image", image},
    {"vocabulary", vocabulary},
};

inline void require(bool holds, const llvm::Twine &fault) {
  if (!holds)
    llvm::report_fatal_error(fault);
}

/// A refusal must say why.
template <typename T>
std::optional<T> unlessRefused(llvm::Expected<T> outcome) {
  if (outcome)
    return std::move(*outcome);
  require(!llvm::toString(outcome.takeError()).empty(), "a refusal has no cause");
  return std::nullopt;
}

/// What `write` puts in a stream.
inline std::string written(llvm::function_ref<void(llvm::raw_ostream &)> write) {
  std::string text;
  llvm::raw_string_ostream os(text);
  write(os);
  return text;
}

} // namespace tftidy::fuzz
