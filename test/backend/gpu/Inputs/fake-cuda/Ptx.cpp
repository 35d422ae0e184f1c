// Interprets as much of PTX as LLVM writes for our kernels, and refuses the rest.
#include "Card.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <cuda_fp16.h>
#include <map>
#include <vector>

namespace fake {
namespace {

using Word = std::uint64_t;
using Words = std::vector<std::string>;

Words split(const std::string &text, const char *separators) {
  Words words;
  for (std::size_t end = 0, start;
       (start = text.find_first_not_of(separators, end)) != text.npos;) {
    end = text.find_first_of(separators, start);
    words.push_back(text.substr(start, end - start));
  }
  return words;
}

struct Type {
  char kind = 'u';
  int bits = 1;

  Word cut(Word word) const { return word << (64 - bits) >> (64 - bits); }
  /// With its sign, if it has one.
  __int128 integer(Word word) const {
    return kind == 's' ? __int128{static_cast<std::int64_t>(word << (64 - bits)) >> (64 - bits)}
                       : __int128{cut(word)};
  }
  double real(Word word) const {
    if (bits == 16)
      return __half2float(__half_raw{static_cast<unsigned short>(word)});
    return bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(word))
                      : std::bit_cast<double>(word);
  }
  Word ofReal(long double number) const {
    if (bits == 16)
      return __half_raw(__double2half(static_cast<double>(number))).x;
    return bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                      : std::bit_cast<Word>(static_cast<double>(number));
  }
};

struct Instruction {
  std::string op;
  std::string mode; ///< The first modifier that is no type: "wide", "lt", "shared".
  std::vector<Type> types;
  /// Registers. Each literal has one too, and an address has two: a base and an offset.
  std::vector<std::size_t> operands;
  std::size_t guard = 0;
  bool guardValue = false;
  bool startsWithPair = false;
  std::string target;
};

template <typename Number>
bool compare(std::string_view test, Number a, Number b) {
  bool isUnordered = !(a <= b) && !(a > b);
  if (test == "nan" || test == "num")
    return isUnordered == (test == "nan");
  if (isUnordered)
    return test.size() == 3;
  test = test.substr(0, 2);
  if (a == b)
    return test == "eq" || test == "le" || test == "ge";
  return test == "ne" || test[0] == (a < b ? 'l' : 'g');
}

Word convert(const Instruction &in, Word word) {
  Type to = in.types[0];
  Type from = in.types[1];
  if (from.kind != 'f')
    return to.kind == 'f' ? to.ofReal(from.integer(word)) : to.integer(from.integer(word));
  double x = from.real(word);
  if (in.mode.ends_with('i'))
    x = in.mode == "rni"   ? std::rint(x)
        : in.mode == "rmi" ? std::floor(x)
        : in.mode == "rpi" ? std::ceil(x)
                           : std::trunc(x);
  if (to.kind == 'f')
    return to.ofReal(x);
  long double top = std::ldexp(1.0L, to.bits - (to.kind == 's'));
  return static_cast<__int128>(
      std::isnan(x) ? 0 : std::clamp<long double>(x, to.kind == 's' ? -top : 0, top - 1));
}

double computeReal(const Instruction &in, double a, double b, double c) {
  std::string_view op = in.op;
  if (op == "min" || op == "max") {
    if (std::isnan(a) || std::isnan(b))
      return in.mode == "NaN" ? NAN : std::fmax(a, b);
    return (a == b ? std::signbit(a) : a < b) == (op == "min") ? a : b;
  }
  // clang-format off
  if (op == "abs") return std::abs(a);
  if (op == "neg") return -a;
  if (op == "copysign") return std::copysign(b, a);
  // Without this mode, ptxas is free to fuse or to approximate.
  if (in.mode != "rn") throw std::runtime_error("no rounding for " + in.op);
  if (op == "add") return a + b;
  if (op == "sub") return a - b;
  if (op == "mul") return a * b;
  if (op == "div") return a / b;
  if (op == "rcp") return 1 / a;
  if (op == "sqrt") return std::sqrt(a);
  if (op == "fma") return in.types[0].bits == 32 ? std::fmaf(a, b, c) : std::fma(a, b, c);
  // clang-format on
  throw std::runtime_error("unknown instruction " + in.op);
}

Word computeInteger(const Instruction &in, Word x, Word y, Word z) {
  std::string_view op = in.op;
  Type type = in.types[0];
  __int128 a = type.integer(x);
  __int128 b = type.integer(y);
  int shift = std::min<std::uint32_t>(y, type.bits);
  unsigned __int128 product = static_cast<unsigned __int128>(a) * b;
  // clang-format off
  if (op == "add") return a + b;
  if (op == "sub") return a - b;
  if (op == "mul") return product >> (in.mode == "hi" ? type.bits : 0);
  if (op == "mad") return (product >> (in.mode == "hi" ? type.bits : 0)) + z;
  if (op == "div") return b == 0 ? -1 : a / b;
  if (op == "rem") return b == 0 ? -1 : a % b;
  if (op == "and") return a & b;
  if (op == "or") return a | b;
  if (op == "xor") return a ^ b;
  if (op == "not") return ~a;
  if (op == "neg") return -a;
  if (op == "abs") return a < 0 ? -a : a;
  if (op == "min") return std::min(a, b);
  if (op == "max") return std::max(a, b);
  if (op == "shl") return a << shift;
  if (op == "shr") return a >> shift;
  if (op == "bfe") return Type{type.kind, static_cast<int>(z)}.integer(a >> shift);
  if (op == "shf") return ((y << 32) | type.cut(x)) >> (in.mode == "l" ? 32 - (z % 32) : z % 32);
  // clang-format on
  throw std::runtime_error("unknown instruction " + in.op);
}

Word compute(const Instruction &in, Word a, Word b, Word c) {
  std::string_view op = in.op;
  Type type = in.types.at(0);
  if (op == "mov" || op == "cvta")
    return a;
  if (op == "selp")
    return c & 1 ? a : b;
  if (op == "cvt")
    return convert(in, a);
  if (op == "setp")
    return type.kind == 'f' ? compare(in.mode, type.real(a), type.real(b))
                            : compare(in.mode, type.integer(a), type.integer(b));
  return type.kind == 'f' ? type.ofReal(computeReal(in, type.real(a), type.real(b), type.real(c)))
                          : computeInteger(in, a, b, c);
}

class Interpreter : public Program {
public:
  explicit Interpreter(const std::string &ptx) {
    for (const std::string &line : split(ptx, "\n"))
      for (const std::string &statement : split(line.substr(0, line.find("//")), ";"))
        parse(statement);
  }

  std::string name() const override { return entry; }

  void run(unsigned gridX, unsigned gridY, unsigned threads, void **parameters) override {
    arguments.clear();
    for (std::size_t k = 0; k < parameterCount; ++k)
      arguments.push_back(*static_cast<const Word *>(parameters[k]));
    std::size_t number = slotOf("%tid.x");
    for (unsigned block = 0; block < gridX * gridY; ++block) {
      define("%ctaid.x", block % gridX);
      define("%ctaid.y", block / gridX);
      define("%nctaid.y", gridY);
      std::ranges::fill(shared, '\xff');
      std::vector<Thread> all(threads, {initial});
      for (unsigned k = 0; k < threads; ++k)
        all[k].registers[number] = k;
      while (all.back().next < code.size())
        for (Thread &thread : all)
          runToBarrier(thread);
    }
  }

private:
  struct Thread {
    std::vector<Word> registers;
    std::size_t next = 0;
  };

  std::size_t slotOf(const std::string &word) {
    auto [slot, isNew] = slots.try_emplace(word, initial.size());
    if (!isNew)
      return slot->second;
    bool isFloat = word.starts_with("0f") || word.starts_with("0d");
    bool isNumber = word[0] == '-' || std::isdigit(word[0]);
    initial.push_back(isFloat    ? std::stoull(word.substr(2), nullptr, 16)
                      : isNumber ? std::stoull(word, nullptr, 0)
                                 : 0);
    return slot->second;
  }

  void define(const std::string &word, Word value) {
    std::size_t slot = slotOf(word);
    initial[slot] = value;
  }

  void declare(const Words &words) {
    if (words[0] == ".extern" || words[0] == ".local")
      throw std::runtime_error("a kernel has " + words[0]);
    if (words.size() > 1 && words[1] == ".entry") {
      entry = words[2];
    } else if (words[0] == ".param") {
      if (!words[1].ends_with("64"))
        throw std::runtime_error("a parameter is not of 8 bytes");
      define(words.back(), 8 * parameterCount++);
    } else if (words[0] == ".shared") {
      define(words[words.size() - 2], shared.size());
      shared.resize(shared.size() + ((std::stoull(words.back()) + 15) / 16 * 16));
    }
  }

  void parse(const std::string &statement) {
    Words words = split(statement, " \t,(){}[]+");
    if (words.empty())
      return;
    if (words[0][0] == '.')
      return declare(words);
    if (words[0].ends_with(':')) {
      labels[words[0].substr(0, words[0].size() - 1)] = code.size();
      return;
    }
    Instruction &in = code.emplace_back();
    in.guard = slotOf("0");
    if (words[0][0] == '@') {
      in.guardValue = words[0][1] != '!';
      in.guard = slotOf(words[0].substr(in.guardValue ? 1 : 2));
      words.erase(words.begin());
    }
    for (const std::string &part : split(words[0], "."))
      if (in.op.empty())
        in.op = part;
      else if (part == "pred" || (part.size() > 1 && std::isdigit(part[1]) && part[0] != 'v'))
        in.types.push_back(part == "pred" ? Type() : Type{part[0], std::stoi(part.substr(1))});
      else if (in.mode.empty())
        in.mode = part;
      else if (part[0] == 'v')
        throw std::runtime_error("unknown instruction " + words[0]);
    if ((in.op == "ld" || in.op == "st") && statement.find('+') == statement.npos)
      words.insert(words.begin() + (in.op == "ld" ? 3 : 2), "0");
    in.startsWithPair = statement.find('{', statement.find(words[0])) < statement.find(',');
    in.target = words.back();
    for (std::size_t k = 1; k < words.size(); ++k)
      in.operands.push_back(slotOf(words[k]));
  }

  char *locate(const Instruction &in, Word address) {
    std::size_t bytes = in.types[0].bits / 8;
    if (address % bytes != 0 || (in.mode == "shared" && address + bytes > shared.size()))
      throw std::runtime_error("a bad address in " + entry);
    if (in.mode == "param")
      return reinterpret_cast<char *>(arguments.data()) + address;
    return in.mode == "shared" ? &shared[address] : onHost(address, bytes);
  }

  void runToBarrier(Thread &thread) {
    while (thread.next < code.size()) {
      const Instruction &in = code[thread.next++];
      std::string_view op = in.op;
      if ((thread.registers[in.guard] & 1) != in.guardValue)
        continue;
      if (op == "bar")
        return;
      if (op == "bra" || op == "ret")
        thread.next = op == "ret" ? code.size() : labels.at(in.target);
      else
        execute(in, thread.registers);
    }
  }

  /// The high bits of a narrow register are left as they fall, and dropped when it is read.
  void execute(const Instruction &in, std::vector<Word> &registers) {
    std::string_view op = in.op;
    auto at = [&](std::size_t k) -> Word & {
      return registers[in.operands[std::min(k, in.operands.size() - 1)]];
    };
    Type half{'b', in.types.at(0).bits / 2};
    if (op == "ld") {
      Word word = 0;
      std::memcpy(&word, locate(in, at(1) + at(2)), in.types[0].bits / 8);
      at(0) = in.types[0].integer(word);
    } else if (op == "st") {
      std::memcpy(locate(in, at(0) + at(1)), &at(2), in.types[0].bits / 8);
    } else if (op == "mov" && in.startsWithPair) {
      at(1) = (at(0) = at(2)) >> half.bits;
    } else if (op == "mov" && in.operands.size() == 3) {
      at(0) = half.cut(at(1)) | (at(2) << half.bits);
    } else {
      at(0) = compute(in, at(1), at(2), at(3));
    }
  }

  std::string entry;
  std::size_t parameterCount = 0;
  std::vector<Instruction> code;
  std::map<std::string, std::size_t> labels;
  std::map<std::string, std::size_t> slots;
  std::vector<Word> initial;
  std::vector<Word> arguments;
  std::vector<char> shared;
};

} // namespace

std::unique_ptr<Program> Program::parse(const std::string &ptx) {
  return std::make_unique<Interpreter>(ptx);
}

} // namespace fake
