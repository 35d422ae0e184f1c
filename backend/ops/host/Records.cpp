// Decoding records of raw bytes and of comma-separated values.

#include "backend/ops/Families.h"
#include "backend/ops/host/ParseNumber.h"

namespace tftidy::backend {
namespace {

using llvm::StringRef;

void decodeRaw(OpKernelContext &op) {
  llvm::ArrayRef<std::string> records = op.input(0).strings();
  DType dtype = op.outputType();
  bool isPadded = op.inputCount() > 1;
  std::size_t size = records.empty() ? 0 : records.front().size();
  if (isPadded) {
    require(op.intInput(1) > 0, "the length must be above 0");
    size = op.intInput(1);
  }
  std::size_t width = widthOf(dtype);
  require(width > 0 && size % width == 0, "{0} bytes are not whole elements of {1}", size, dtype);
  Shape shape = op.input(0).shape();
  shape.push_back(size / width);
  llvm::MutableArrayRef<char> bytes = op.allocateOutput(0, shape).mutableBytes();
  for (auto [index, record] : llvm::enumerate(records)) {
    require(isPadded || record.size() == size, "record {0} has {1} bytes, and the first has {2}",
            index, record.size(), size);
    char *first = bytes.begin() + (index * size);
    std::fill(llvm::copy(StringRef(record).take_front(size), first), first + size, 0);
  }
  if (op.flag("little_endian"))
    return;
  std::size_t word = widthOf(partTypeOf(dtype));
  for (char *first = bytes.begin(); first != bytes.end(); first += word)
    std::reverse(first, first + word);
}

/// Takes a field that has lost its opening quote. A doubled quote stands for one.
std::string takeQuoted(StringRef &line) {
  std::string field;
  while (true) {
    std::size_t end = line.find('"');
    require(end != StringRef::npos, "a field has no closing quote");
    field += line.take_front(end);
    line = line.drop_front(end + 1);
    if (!line.consume_front("\""))
      return field;
    field += '"';
  }
}

std::vector<std::string> splitFields(StringRef line, StringRef delimiter, bool hasQuotes) {
  std::vector<std::string> fields;
  if (line.empty())
    return fields;
  line = line.rtrim("\r\n");
  do {
    if (hasQuotes && line.consume_front("\"")) {
      fields.push_back(takeQuoted(line));
      continue;
    }
    StringRef field = line.take_front(line.find(delimiter));
    require(field.find_first_of(hasQuotes ? "\"\r\n" : "\r\n") == StringRef::npos,
            "a field with a quote or a line break must be in quotes");
    fields.push_back(field.str());
    line = line.drop_front(field.size());
  } while (line.consume_front(delimiter));
  require(line.empty(), "a field goes on after its closing quote");
  return fields;
}

void decodeCsv(OpKernelContext &op) {
  StringRef delimiter = op.stringAttribute("field_delim");
  require(delimiter.size() == 1, "the delimiter must be one character");
  Shape selected = op.intsAttribute("select_cols");
  std::vector<Tensor> defaults = op.inputs(1);
  std::vector<TensorBuilder> columns;
  columns.reserve(defaults.size());
  for (const Tensor &fallback : defaults)
    columns.emplace_back(op.machine, fallback.dtype());

  for (auto [index, record] : llvm::enumerate(op.input(0).strings())) {
    std::vector<std::string> all = splitFields(record, delimiter, op.flag("use_quote_delim"));
    std::vector<StringRef> fields;
    for (auto [column, field] : llvm::enumerate(all))
      if (selected.empty() || llvm::is_contained(selected, column))
        fields.emplace_back(field);
    require(fields.size() == columns.size(), "record {0} has {1} fields, and {2} are wanted", index,
            fields.size(), columns.size());
    for (auto [field, column, fallback] : llvm::zip_equal(fields, columns, defaults)) {
      if (field.empty() || field == op.stringAttribute("na_value")) {
        require(fallback.count() == 1, "record {0} lacks a field that has no default", index);
        column.add(Elements(fallback)[0]);
      } else if (fallback.dtype() == DType::String) {
        column.add(field);
      } else {
        addParsedNumber(column, fallback.dtype(), field);
      }
    }
  }
  for (auto [index, column] : llvm::enumerate(columns))
    op.setOutput(index, column.finish(op.input(0).shape()));
}

} // namespace

void addRecordOps(OpLibrary &ops) {
  ops.add("DecodeRaw DecodePaddedRaw", decodeRaw);
  ops.add("DecodeCSV", decodeCsv);
}

} // namespace tftidy::backend
