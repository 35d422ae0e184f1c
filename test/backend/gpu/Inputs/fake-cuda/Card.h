// Stands in for NVIDIA's driver, cuBLAS and cuDNN, so that tests can run `--device gpu` with no
// card. It is compiled against the toolkit's headers, and does slowly what they document.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

namespace fake {

/// The host's address for a range of the card's memory. Throws if that is not all in one block.
char *onHost(std::uint64_t address, std::size_t bytes);

template <typename T>
T &element(const void *start, std::int64_t index) {
  return *reinterpret_cast<T *>(
      onHost(reinterpret_cast<std::uint64_t>(start) + (index * sizeof(T)), sizeof(T)));
}

bool hasContext();
/// The environment variable `FAKE_CUDA_<name>`, or "".
std::string setting(const std::string &name);
/// Adds a line to the file that FAKE_CUDA_LOG names.
void record(const std::string &line);

/// A PTX module with one entry. Its methods throw what goes wrong.
class Program {
public:
  static std::unique_ptr<Program> parse(const std::string &ptx);
  virtual ~Program() = default;

  virtual std::string name() const = 0;
  virtual void run(unsigned gridX, unsigned gridY, unsigned threads, void **parameters) = 0;
};

} // namespace fake
