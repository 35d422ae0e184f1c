#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
} // namespace CLI

namespace tftidy {

/// Declares the arguments of one command. It keeps CLI11, which is slow to compile, in one file.
class Arguments {
public:
  struct Description {
    std::string names;       ///< As "-o,--output"; without dashes, a required positional argument.
    std::string placeholder; ///< What the help calls the value.
    std::string help;
  };

  explicit Arguments(CLI::App &app) : app(app) {}

  void flag(const std::string &names, const std::string &help, bool &value);

  /// If it is given twice, the last one counts.
  void single(const Description &description, std::string &value);

  /// Like `single`, but one of `choices`. What `value` holds now is the default.
  void choice(const std::string &names, const std::string &help,
              const std::vector<std::string> &choices, std::string &value);

  /// One value each time that it is given.
  void repeated(const Description &description, std::vector<std::string> &values);

  /// Like `repeated`, and each value may be several with commas between them.
  void commaList(const Description &description, std::vector<std::string> &values);

private:
  CLI::App &app;
};

} // namespace tftidy
