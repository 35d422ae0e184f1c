// Reads the JSON that users store: baselines, reports and scenarios. It is untrusted.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <nlohmann/json.hpp>

#include <cstdint>
#include <string>
#include <utility>

namespace tftidy::json {

/// Never copy one that was parsed: a copy recurses, and the input decides how deep.
using Input = nlohmann::json;
using Visitor = llvm::function_ref<void(const Input &)>;

llvm::Expected<Input> parse(llvm::StringRef text);

/// An error unless `root` is an object whose member `key` is `version`. `what` is "a baseline".
llvm::Error requireVersion(const Input &root, llvm::StringRef key, int version,
                           llvm::StringRef what);

/// Calls `visit` on `root`. The functions below may be used only inside it: they throw, and this
/// turns the exception into an error such as "missing value at `name`.findings[0].rule".
llvm::Error read(const Input &root, llvm::StringRef name, Visitor visit);

[[noreturn]] void reject(llvm::StringRef key, llvm::StringRef cause);
void rejectUnknownKeys(const Input &object, llvm::ArrayRef<llvm::StringRef> known);

/// A member that is null counts as absent, here and below.
const Input *find(const Input &object, llvm::StringRef key);
void require(const Input &object, llvm::StringRef key);
/// Visits the member `key`, if there is one.
void withMember(const Input &object, llvm::StringRef key, Visitor visit);
/// Visits each element of the array `key`, if there is one.
void forEach(const Input &object, llvm::StringRef key, Visitor visit);

/// As `Input::get`, which would also wrap or truncate a number that does not fit.
template <typename T>
T as(const Input &value) {
  if constexpr (std::is_unsigned_v<T> && !std::is_same_v<T, bool>)
    if (!value.is_number_unsigned() || !std::in_range<T>(value.get<std::uint64_t>()))
      reject("", "expected a whole number in range");
  return value.get<T>();
}

template <typename T = std::string>
T getOr(const Input &object, llvm::StringRef key, T fallback = {}) {
  withMember(object, key, [&](const Input &value) { fallback = as<T>(value); });
  return fallback;
}

template <typename T = std::string>
T get(const Input &object, llvm::StringRef key) {
  require(object, key);
  return getOr<T>(object, key);
}

} // namespace tftidy::json
