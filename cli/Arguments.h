#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace tftidy {

/// The arguments of one command, as data. The parser, the man page and the completions are all
/// made from it.
class Arguments {
public:
  struct Description {
    std::string names;       ///< As "-o,--output"; without dashes, a required positional argument.
    std::string placeholder; ///< What the help calls the value.
    std::string help;
  };

  struct Argument : Description {
    bool isPositional() const { return !names.starts_with('-'); }
    bool takesValue() const { return !std::holds_alternative<bool *>(target) && !isToggle(); }
    bool isToggle() const { return std::holds_alternative<std::optional<bool> *>(target); }
    bool isList() const { return std::holds_alternative<std::vector<std::string> *>(target); }

    std::variant<bool *, std::optional<bool> *, std::string *, std::vector<std::string> *> target;
    std::vector<std::string> choices = {};
    bool splitsAtCommas = false;
  };

  void flag(const std::string &names, const std::string &help, bool &value) {
    all.push_back({{names, "", help}, &value});
  }

  /// `--name` and `--no-name`, for a setting that the configuration may have too.
  void toggle(const std::string &name, const std::string &help, std::optional<bool> &value) {
    all.push_back({{"--" + name + ",--no-" + name, "", help}, &value});
  }

  /// If it is given twice, the last one counts.
  void single(const Description &description, std::string &value) {
    all.push_back({description, &value});
  }

  /// Like `single`, but one of `choices`. What `value` holds now is the default, if anything.
  void choice(const std::string &names, const std::string &help,
              const std::vector<std::string> &choices, std::string &value) {
    std::string placeholder;
    for (const std::string &one : choices)
      placeholder += (placeholder.empty() ? "" : "|") + one;
    all.push_back({{names, placeholder, value.empty() ? help : help + " (default: " + value + ")"},
                   &value,
                   choices});
  }

  /// One value each time that it is given.
  void repeated(const Description &description, std::vector<std::string> &values) {
    all.push_back({description, &values});
  }

  /// Like `repeated`, and each value may be several with commas between them.
  void commaList(const Description &description, std::vector<std::string> &values) {
    all.push_back({description, &values, {}, /*splitsAtCommas=*/true});
  }

  std::vector<Argument> all;
};

} // namespace tftidy
