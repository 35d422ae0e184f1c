// Between strings in any encoding and code points, and what Unicode says of those.

#include "backend/ops/Families.h"
#include "backend/ops/host/Elements.h"

#include "llvm/Support/ConvertUTF.h"

#include <iconv.h>
#include <unicode/ucasemap.h>
#include <unicode/udata.h>
#include <unicode/uscript.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

/// ICU has scripts and cases in its code. This stands for its 30 MB of other data, as the stub in
/// its own source does.
extern "C" const std::uint64_t U_ICUDATA_ENTRY_POINT[8] = {}; // NOLINT(misc-use-internal-linkage)

namespace tftidy::backend {
namespace {

using llvm::StringRef;

constexpr UChar32 malformed = -1;
constexpr UChar32 replacementCharacter = 0xFFFD;
constexpr UChar32 lastCodePoint = 0x10FFFF;

/// The character at `offset`, which moves past it, or past the longest start of one that is there.
UChar32 takeUtf8(StringRef text, std::size_t &offset) {
  UChar32 character = malformed;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): it is in ICU's macro.
  U8_NEXT(text.bytes_begin(), offset, text.size(), character);
  return character;
}

/// Reads characters in the op's `input_encoding`. The C library knows those other than UTF-8.
class Decoder {
public:
  explicit Decoder(const OpKernelContext &op) {
    std::string name = op.stringAttribute("input_encoding").upper();
    std::string plain = name;
    llvm::erase_if(plain, [](char letter) { return !llvm::isAlnum(letter); });
    if (plain == "UTF8")
      return;
    if (StringRef(plain).starts_with("UTF16") || StringRef(plain).starts_with("UTF32")) {
      unitBytes = plain[3] == '1' ? 2 : 4;
      name = "UTF-" + plain.substr(3);
      hasOrderMark = plain.size() == 5;
    }
    require(!plain.empty() && !StringRef(name).contains('/'), "there is no encoding {0}",
            quote(name));
    encoding = name;
    open(hasOrderMark ? name + "BE" : name);
  }

  /// Calls `visit` with each character, or `malformed`, and the offset of its first byte.
  void decode(StringRef text, llvm::function_ref<void(UChar32, std::size_t)> visit) {
    std::size_t offset = 0;
    if (hasOrderMark) {
      bool isLittle = text.starts_with(StringRef("\xFF\xFE\0\0", unitBytes));
      open(encoding + (isLittle ? "LE" : "BE"));
      if (isLittle || text.starts_with(StringRef("\0\0\xFE\xFF", 4).take_back(unitBytes)))
        offset = unitBytes;
    }
    if (converter)
      iconv(converter.get(), nullptr, nullptr, nullptr, nullptr);
    for (std::size_t start = 0; offset < text.size(); start = offset) {
      UChar32 character = malformed;
      if (converter) {
        if (!convertOne(text, offset, character))
          return;
      } else {
        character = takeUtf8(text, offset);
      }
      visit(character, start);
    }
  }

private:
  void open(const std::string &name) {
    iconv_t opened = iconv_open("UTF-32LE", name.c_str());
    require(reinterpret_cast<std::intptr_t>(opened) != -1, "there is no encoding {0}", quote(name));
    converter.reset(opened);
  }

  /// False if what is left of the text only changes the converter's state.
  bool convertOne(StringRef text, std::size_t &offset, UChar32 &character) {
    char *from = const_cast<char *>(text.begin()) + offset;
    std::size_t left = text.size() - offset;
    char *to = reinterpret_cast<char *>(&character);
    std::size_t room = sizeof(character);
    errno = 0;
    iconv(converter.get(), &from, &left, &to, &room);
    offset = text.size() - left;
    if (room == 0)
      return true;
    offset += errno == EINVAL ? left : std::min(unitBytes, left);
    return left > 0;
  }

  std::string encoding;
  std::size_t unitBytes = 1;
  bool hasOrderMark = false;
  std::unique_ptr<void, int (*)(iconv_t)> converter{nullptr, iconv_close};
};

/// What the op's attributes say to do with a character that is not valid.
struct ErrorPolicy {
  explicit ErrorPolicy(const OpKernelContext &op)
      : mode(op.stringAttribute("errors")), replacement(op.intAttribute("replacement_char")),
        refusesControls(op.flag("replace_control_characters")) {
    require(replacement >= 0 && replacement <= lastCodePoint, "the replacement is no character");
  }

  /// Nothing if it is to be left out.
  std::optional<UChar32> apply(UChar32 character) const {
    if (character != malformed && (!refusesControls || character >= ' '))
      return character;
    require(mode != "strict", "a string is not valid in its encoding");
    return mode == "ignore" ? std::nullopt : std::optional<UChar32>(replacement);
  }

  StringRef mode;
  std::int64_t replacement;
  bool refusesControls;
};

void append(std::string &text, UChar32 character, StringRef encoding) {
  if (U_IS_SURROGATE(character))
    character = replacementCharacter;
  auto appendUnit = [&](std::uint32_t unit, int bytes) {
    while (bytes-- > 0)
      text.push_back(static_cast<char>(unit >> (8 * bytes)));
  };
  if (encoding == "UTF-8") {
    char bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
    char *end = bytes;
    llvm::ConvertCodePointToUTF8(character, end);
    text.append(bytes, end);
  } else if (encoding == "UTF-32-BE") {
    appendUnit(character, 4);
  } else if (U_IS_BMP(character)) {
    appendUnit(character, 2);
  } else {
    appendUnit(U16_LEAD(character), 2);
    appendUnit(U16_TRAIL(character), 2);
  }
}

void decode(OpKernelContext &op) {
  Decoder decoder(op);
  ErrorPolicy policy(op);
  std::vector<std::int64_t> splits = {0};
  TensorBuilder characters(op.machine, DType::I32);
  TensorBuilder offsets(op.machine, DType::I64);
  for (const std::string &text : op.input(0).strings()) {
    decoder.decode(text, [&](UChar32 given, std::size_t offset) {
      if (std::optional<UChar32> character = policy.apply(given)) {
        characters.addNumber(*character);
        offsets.addNumber(offset);
      }
    });
    splits.push_back(characters.count());
  }
  op.setOutput(0, Tensor::ofInts(op.outputType(), splits));
  op.setOutput(1, characters.finish());
  if (op.outputCount() > 2)
    op.setOutput(2, offsets.finish());
}

void encode(OpKernelContext &op) {
  ErrorPolicy policy(op);
  requireRank(op.input(0), 1, "the characters");
  std::vector<std::int64_t> characters = op.input(0).ints();
  Shape splits = op.intsInput(1);
  require(!splits.empty() && splits.front() == 0 && splits.back() == std::ssize(characters) &&
              llvm::is_sorted(splits),
          "the splits must rise from 0 to the number of characters");
  Tensor texts = op.allocateOutput(0, {splits.rank() - 1});
  for (auto [row, text] : llvm::enumerate(texts.strings()))
    for (std::int64_t index = splits[row]; index < splits[row + 1]; ++index) {
      auto given = static_cast<UChar32>(characters[index]);
      if (policy.mode == "ignore" && U_IS_LEAD(given) && index + 1 < splits[row + 1] &&
          U_IS_TRAIL(characters[index + 1])) {
        auto trail = static_cast<UChar32>(characters[++index]);
        given = U16_GET_SUPPLEMENTARY(given, trail);
      }
      // TensorFlow ignores the fault, and not the character, if that has a code at all.
      bool isKept =
          policy.mode == "ignore" ? given >= 0 && given <= lastCodePoint : U_IS_UNICODE_CHAR(given);
      if (std::optional<UChar32> character = policy.apply(isKept ? given : malformed))
        append(text, *character, op.stringAttribute("output_encoding"));
    }
}

void transcode(OpKernelContext &op) {
  Decoder decoder(op);
  ErrorPolicy policy(op);
  TensorBuilder texts(op.machine, DType::String);
  for (const std::string &given : op.input(0).strings()) {
    std::string text;
    decoder.decode(given, [&](UChar32 read, std::size_t) {
      if (std::optional<UChar32> character = policy.apply(read))
        append(text, *character, op.stringAttribute("output_encoding"));
    });
    texts.add(text);
  }
  op.setOutput(texts.finish(op.input(0).shape()));
}

void script(OpKernelContext &op) {
  std::vector<std::int64_t> codes = op.input(0).ints();
  for (std::int64_t &code : codes) {
    UErrorCode status = U_ZERO_ERROR;
    code = uscript_getScript(static_cast<UChar32>(code), &status);
  }
  op.setOutput(Tensor::ofInts(DType::I32, op.input(0).shape(), codes));
}

/// With no `encoding`, only the letters of ASCII change.
void changeCase(OpKernelContext &op, bool toUpper) {
  StringRef encoding = op.stringAttribute("encoding");
  require(encoding.empty() || encoding == "utf-8", "only 'utf-8' can be named as the encoding");
  TensorBuilder texts(op.machine, DType::String);
  for (StringRef text : op.input(0).strings()) {
    if (encoding.empty() || llvm::isASCII(text)) {
      texts.add(toUpper ? text.upper() : text.lower());
      continue;
    }
    std::string valid;
    for (std::size_t offset = 0; offset < text.size();) {
      UChar32 character = takeUtf8(text, offset);
      append(valid, character == malformed ? replacementCharacter : character, "UTF-8");
    }
    // No character grows to more than three times its bytes.
    require(valid.size() <= INT32_MAX / 3, "a string is too long");
    std::string changed(3 * valid.size(), '\0');
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<UCaseMap, void (*)(UCaseMap *)> cases(ucasemap_open("", 0, &status),
                                                          ucasemap_close);
    changed.resize((toUpper ? ucasemap_utf8ToUpper : ucasemap_utf8ToLower)(
        cases.get(), changed.data(), changed.size(), valid.data(), valid.size(), &status));
    if (U_FAILURE(status))
      failMachine("the case of a string could not be changed: {0}", u_errorName(status));
    texts.add(changed);
  }
  op.setOutput(texts.finish(op.input(0).shape()));
}

} // namespace

void addUnicodeOps(OpLibrary &ops) {
  ops.add("UnicodeDecode UnicodeDecodeWithOffsets", decode);
  ops.add("UnicodeEncode", encode);
  ops.add("UnicodeTranscode", transcode);
  ops.add("UnicodeScript", script);
  ops.add("StringLower", [](OpKernelContext &op) { changeCase(op, /*toUpper=*/false); });
  ops.add("StringUpper", [](OpKernelContext &op) { changeCase(op, /*toUpper=*/true); });
}

} // namespace tftidy::backend
