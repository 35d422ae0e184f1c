// The only file that includes toml++.

#include "cli/ConfigurationFile.h"

#include "driver/Input.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/impl/preprocessor.h>
// Some malformed texts break what the parser assumes, and only then reach its checks.
#undef TOML_ASSERT_ASSUME
#define TOML_ASSERT_ASSUME(condition) static_assert(true)
#include <toml++/toml.h>

namespace tftidy {
namespace {

namespace fs = llvm::sys::fs;

constexpr int version = 1;
constexpr llvm::StringLiteral ownName = "tf-tidy.toml";
constexpr llvm::StringLiteral sharedName = "pyproject.toml";

/// Each dot in a key is a level of tables, which toml++ walks by recursion.
constexpr std::size_t mostDots = 20'000;

using Member = std::pair<const toml::key *, const toml::node *>;

std::vector<Member> inWrittenOrder(const toml::table &table) {
  std::vector<Member> members;
  for (const auto &[key, value] : table)
    members.emplace_back(&key, &value);
  std::ranges::sort(members, {}, [](const Member &member) {
    return std::pair(member.first->source().begin.line, member.first->source().begin.column);
  });
  return members;
}

/// The end of a sentence about a word that is none of `known`.
std::string adviceOn(llvm::StringRef word, llvm::ArrayRef<llvm::StringRef> known) {
  constexpr std::size_t stemLength = 5;
  auto distance = [&](llvm::StringRef name) { return name.edit_distance_insensitive(word); };
  llvm::StringRef nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= std::max<std::size_t>(2, word.size() / 3) ||
      nearest.take_front(stemLength) == word.take_front(stemLength))
    return "; did you mean '" + nearest.str() + "'?";
  return "; use one of " + llvm::join(known, ", ");
}

/// Keeps the first fault, and goes on with whatever it has.
class Reader {
public:
  Reader(llvm::StringRef path, ExtraRules extraRules) : path(path), extraRules(extraRules) {}

  llvm::Expected<Configuration> read(const toml::node &root) {
    Configuration result{.path = path.str()};
    // What else a later version has would only be called unknown.
    if (const toml::node *stated = root.at_path("version").node();
        stated && stated->value_exact<std::int64_t>() != version)
      fail(*stated, "this tf-tidy reads only 'version = " + llvm::Twine(version) + "'");

    Keys keys = keysOf(result.settings);
    keys.insert(keys.end(),
                {{"version", [](Node) {}},
                 {"exclude", [&](Node node) { result.exclude = strings(node); }},
                 {"gitignore", [&](Node node) { result.honoursGitignore = boolean(node); }},
                 {"baseline", [&](Node node) { result.baseline = resolve(string(node)); }},
                 {"fail-on", [&](Node node) { result.failOn = level(node, /*mayBeNever=*/true); }},
                 {"overrides", [&](Node node) { result.overrides = overrides(node); }}});
    readTable(root, keys);
    if (fault)
      return inputError(fault->second, fault->first.line, fault->first.column);
    return result;
  }

private:
  using Node = const toml::node &;
  using Keys = std::vector<std::pair<llvm::StringRef, std::function<void(Node)>>>;
  using Validator = llvm::function_ref<llvm::Error(llvm::StringRef)>;

  template <typename Part>
  void fail(const Part &part, const llvm::Twine &cause) {
    if (!fault)
      fault = {part.source().begin, cause.str()};
  }

  void readTable(Node node, const Keys &keys) {
    if (!node.is_table())
      return fail(node, "a table is needed here");
    auto names = llvm::to_vector(llvm::make_first_range(keys));
    for (auto [key, value] : inWrittenOrder(*node.as_table())) {
      llvm::StringRef name = key->str();
      if (const auto *known = llvm::find(names, name); known != names.end())
        keys[known - names.begin()].second(*value);
      else if (name == "tool")
        fail(*key, "'[tool.tf-tidy]' is for " + sharedName + "; here the keys stand at the top");
      else
        fail(*key, "unknown key '" + name + "'" + adviceOn(name, names));
    }
  }

  Keys keysOf(Settings &to) {
    return {{"select", [&](Node node) { to.select = ruleGlobs(node); }},
            {"ignore", [&](Node node) { to.ignore = ruleGlobs(node); }},
            {"severities", [&](Node node) { to.severities = severities(node); }},
            {"devices", [&](Node node) { to.devices = strings(node, validateDevice); }},
            {"soft-placement", [&](Node node) { to.softPlacement = boolean(node); }},
            {"fetches", [&](Node node) { to.fetches = strings(node); }},
            {"feeds", [&](Node node) { to.feeds = strings(node); }},
            {"op-libraries", [&](Node node) {
               for (const std::string &library : strings(node))
                 to.opLibraries.push_back(resolve(library));
             }}};
  }

  std::vector<Override> overrides(Node node) {
    std::vector<Override> all;
    if (!node.is_array()) {
      fail(node, "a list of tables is needed here; start each with [[overrides]]");
      return all;
    }
    for (Node item : *node.as_array()) {
      Override &entry = all.emplace_back();
      entry.position = {item.source().begin.line, item.source().begin.column};
      Keys keys = keysOf(entry.settings);
      keys.insert(keys.end(), {{"paths", [&](Node list) { entry.paths = someStrings(list); }},
                               {"nodes", [&](Node list) { entry.nodes = someStrings(list); }}});
      readTable(item, keys);
      if (entry.paths.empty() && entry.nodes.empty())
        fail(item, "an override needs 'paths', 'nodes' or both");
      if (!entry.nodes.empty())
        for (auto [key, value] : inWrittenOrder(*item.as_table()))
          if (!llvm::is_contained({"paths", "nodes", "ignore", "severities"}, key->str()))
            fail(*key, "'" + llvm::Twine(key->str()) +
                           "' is about whole models, so it cannot go with 'nodes'");
    }
    return all;
  }

  std::vector<SeverityChange> severities(Node node) {
    std::vector<SeverityChange> changes;
    if (!node.is_table()) {
      fail(node, R"(a table is needed here, such as { ref-variable = "note" })");
      return changes;
    }
    for (auto [key, value] : inWrittenOrder(*node.as_table())) {
      if (llvm::Error error = validateRuleGlob(key->str(), extraRules))
        fail(*key, llvm::toString(std::move(error)));
      if (std::optional<Severity> severity = parseSeverity(level(*value, /*mayBeNever=*/false)))
        changes.push_back({std::string(key->str()), *severity});
    }
    return changes;
  }

  std::string level(Node node, bool mayBeNever) {
    constexpr llvm::StringRef names[] = {"error", "warning", "note", "never"};
    llvm::ArrayRef<llvm::StringRef> known = llvm::ArrayRef(names).drop_back(mayBeNever ? 0 : 1);
    std::string name = string(node);
    if (!llvm::is_contained(known, name))
      fail(node, "'" + llvm::Twine(name) + "' is not a severity" + adviceOn(name, known));
    return name;
  }

  std::vector<std::string> ruleGlobs(Node node) {
    return strings(node, [&](llvm::StringRef glob) { return validateRuleGlob(glob, extraRules); });
  }

  std::vector<std::string> someStrings(Node node) {
    std::vector<std::string> values = strings(node);
    if (values.empty())
      fail(node, "this list is empty, so the override is for nothing");
    return values;
  }

  std::vector<std::string> strings(Node node, Validator validate = nullptr) {
    std::vector<std::string> values;
    if (!node.is_array()) {
      fail(node, R"(a list of strings is needed here, such as ["a", "b"])");
      return values;
    }
    for (Node item : *node.as_array()) {
      values.push_back(string(item));
      if (llvm::Error error = validate ? validate(values.back()) : llvm::Error::success())
        fail(item, llvm::toString(std::move(error)));
    }
    return values;
  }

  std::string string(Node node) {
    std::string value = node.value_exact<std::string>().value_or("");
    if (value.empty())
      fail(node, "a string that is not empty is needed here");
    return value;
  }

  bool boolean(Node node) {
    if (!node.is_boolean())
      fail(node, "true or false is needed here");
    return node.value_or(false);
  }

  std::string resolve(llvm::StringRef name) const {
    llvm::SmallString<128> full = name.starts_with("/") ? "" : llvm::sys::path::parent_path(path);
    llvm::sys::path::append(full, name);
    return full == "-" ? "./-" : std::string(full);
  }

  llvm::StringRef path;
  ExtraRules extraRules;
  std::optional<std::pair<toml::source_position, std::string>> fault;
};

llvm::Expected<std::optional<Configuration>> readIfOurs(llvm::StringRef path,
                                                        ExtraRules extraRules) {
  std::optional<Configuration> found;
  if (llvm::Error error = readInput(path, [&](llvm::StringRef text) {
        return parseConfiguration(text, path, extraRules).moveInto(found);
      }))
    return error;
  return found;
}

} // namespace

llvm::Expected<std::optional<Configuration>>
parseConfiguration(llvm::StringRef text, llvm::StringRef path, ExtraRules extraRules) {
  bool isShared = llvm::sys::path::filename(path) == sharedName;
  if (isShared && !text.contains("tf-tidy")) // Its faults are then none of our business.
    return std::nullopt;
  if (text.count('.') > mostDots)
    return inputError("this is too large for a configuration", 0, 0);
  toml::parse_result document = toml::parse(std::string_view(text));
  if (!document) {
    toml::source_position place = document.error().source().begin;
    return inputError("invalid TOML: " + llvm::Twine(document.error().description()), place.line,
                      place.column);
  }
  const toml::node *root = isShared ? document["tool"]["tf-tidy"].node() : &document.table();
  if (!root)
    return std::nullopt;
  return Reader(path, extraRules).read(*root);
}

llvm::Expected<Configuration> readConfiguration(llvm::StringRef path, ExtraRules extraRules) {
  llvm::Expected<std::optional<Configuration>> found = readIfOurs(path, extraRules);
  if (!found)
    return found.takeError();
  if (!*found)
    return llvm::createStringError(path + ": there is no [tool.tf-tidy] in it");
  return std::move(**found);
}

llvm::Expected<Configuration> findConfiguration(ExtraRules extraRules) {
  llvm::SmallString<128> here;
  std::ignore = fs::real_path(".", here); // If the working folder is gone, nothing is found.
  std::string way;
  for (llvm::StringRef folder = here; !folder.empty();
       folder = llvm::sys::path::parent_path(folder), way += "../") {
    for (llvm::StringRef name : {ownName, sharedName}) {
      if (!fs::is_regular_file(way + name))
        continue;
      llvm::Expected<std::optional<Configuration>> found = readIfOurs(way + name.str(), extraRules);
      if (!found)
        return found.takeError();
      if (*found)
        return std::move(**found);
    }
  }
  return Configuration();
}

} // namespace tftidy
