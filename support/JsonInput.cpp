#include "support/JsonInput.h"

#include "llvm/ADT/STLExtras.h"

namespace tftidy::json {
namespace {

struct Rejection {
  std::string cause;
  std::string path; ///< Built from the inside out, as the stack unwinds.
};

/// The library's message, without its "[json.exception.type_error.302] ".
llvm::StringRef causeOf(const Input::exception &error) {
  return llvm::StringRef(error.what()).split("] ").second;
}

void visitAt(const llvm::Twine &step, const Input &value, Visitor visit) {
  try {
    visit(value);
  } catch (const Input::exception &error) {
    throw Rejection{causeOf(error).str(), step.str()};
  } catch (Rejection &rejection) {
    rejection.path.insert(0, step.str());
    throw;
  }
}

void requireObject(const Input &value) {
  if (!value.is_object())
    reject("", "expected an object");
}

} // namespace

llvm::Expected<Input> parse(llvm::StringRef text) {
  try {
    // The library would take a zero byte for the end of the text.
    if (text.contains('\0'))
      return llvm::createStringError("invalid JSON: it has a zero byte");
    return Input::parse(text.begin(), text.end());
  } catch (const Input::exception &error) {
    if (text.contains("\n<<<<<<< "))
      return llvm::createStringError("invalid JSON: it has merge conflict markers");
    // The rest quotes the input, which can be any length.
    llvm::StringRef cause = causeOf(error).split("; last read").first.split(" parsing '").first;
    return llvm::createStringError("invalid JSON: " + cause);
  }
}

llvm::Error requireVersion(const Input &root, llvm::StringRef key, int version,
                           llvm::StringRef what) {
  auto stated = root.find(std::string_view(key));
  if (stated == root.end() || !stated->is_number_integer())
    return llvm::createStringError("this is not " + what + ": it has no number \"" + key + "\"");
  if (*stated != version)
    return llvm::createStringError("this is " + what + " of version " +
                                   llvm::Twine(stated->get<std::int64_t>()) +
                                   ", and this tf-tidy reads only version " + llvm::Twine(version));
  return llvm::Error::success();
}

llvm::Error read(const Input &root, llvm::StringRef name, Visitor visit) {
  try {
    visitAt(name, root, visit);
    return llvm::Error::success();
  } catch (const Rejection &rejection) {
    return llvm::createStringError(rejection.cause + " at " + rejection.path);
  }
}

void reject(llvm::StringRef key, llvm::StringRef cause) {
  throw Rejection{cause.str(), key.empty() ? "" : "." + key.str()};
}

void rejectUnknownKeys(const Input &object, llvm::ArrayRef<llvm::StringRef> known) {
  requireObject(object);
  for (const auto &member : object.items())
    if (!llvm::is_contained(known, member.key()))
      reject(member.key(), "unknown key");
}

const Input *find(const Input &object, llvm::StringRef key) {
  requireObject(object);
  auto member = object.find(std::string_view(key));
  return member == object.end() || member->is_null() ? nullptr : &*member;
}

void require(const Input &object, llvm::StringRef key) {
  if (!find(object, key))
    reject(key, "missing value");
}

void withMember(const Input &object, llvm::StringRef key, Visitor visit) {
  if (const Input *member = find(object, key))
    visitAt("." + key, *member, visit);
}

void forEach(const Input &object, llvm::StringRef key, Visitor visit) {
  withMember(object, key, [&](const Input &array) {
    if (!array.is_array())
      reject("", "expected an array");
    for (std::size_t index = 0; index < array.size(); ++index)
      visitAt("[" + llvm::Twine(index) + "]", array[index], visit);
  });
}

} // namespace tftidy::json
