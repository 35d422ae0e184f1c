#include "exporters/rewrite/ProtobufTextEditor.h"

#include "dialects/tfpb/Tfpb.h"
#include "formats/proto/saved_model.pb.h"
#include "formats/protobuf/TextProto.h"

#include "llvm/ADT/DenseMap.h"

#include <google/protobuf/text_format.h>

#include <map>

namespace tftidy {
namespace {

namespace protobuf = google::protobuf;

using Fields = std::vector<WireField>;
using Spans = std::vector<const FieldSpan *>;

std::map<int, Fields> fieldsByNumber(llvm::StringRef message) {
  std::map<int, Fields> fields;
  WireReader reader(message);
  while (std::optional<WireField> field = reader.next())
    fields[static_cast<int>(field->number)].push_back(*field);
  return fields;
}

/// What tells an element of a repeated field from the others: a message's name or key comes first.
llvm::StringRef identityOf(const WireField &field, bool isMessage) {
  std::optional<WireField> first = isMessage ? WireReader(field.payload).next() : std::nullopt;
  return first ? first->encoded : field.encoded;
}

class Editor {
public:
  explicit Editor(llvm::StringRef text) : text(text), newline(newlineOf(text)) {}

  void editMessage(const protobuf::Descriptor &type, FieldSpan::Inside inside,
                   llvm::StringRef before, llvm::StringRef after) {
    if (before == after)
      return;
    std::vector<FieldSpan> spans = scanFields(text, inside);
    std::map<int, Fields> old = fieldsByNumber(before);
    std::map<int, Fields> now = fieldsByNumber(after);
    const FieldSpan *previous = nullptr;
    for (int index = 0; index < type.field_count(); ++index) {
      const protobuf::FieldDescriptor &field = *type.field(index);
      Spans own;
      for (const FieldSpan &span : spans)
        if (span.name == field.name())
          own.push_back(&span);
      const Fields &oldValues = old[field.number()];
      const Fields &newValues = now[field.number()];
      if (!std::ranges::equal(oldValues, newValues, {}, &WireField::encoded, &WireField::encoded)) {
        if (!own.empty())
          editField(field, own, oldValues, newValues);
        else if (previous || !spans.empty())
          insertAfter(previous ? *previous : spans.back(), field, newValues);
        else
          edits.push_back({inside.begin, inside.begin, " " + print(field, newValues, true) + " "});
      }
      if (!own.empty() && !newValues.empty())
        previous = own.back();
    }
  }

  /// The same for just some of a graph's nodes, each of which has a span of its own.
  void editNodes(const Spans &spans, const Fields &before, llvm::StringRef after) {
    constexpr int number = tensorflow::GraphDef::kNodeFieldNumber;
    editElements(*tensorflow::GraphDef::descriptor()->FindFieldByNumber(number),
                 tensorflow::NodeDef::descriptor(), spans, before, fieldsByNumber(after)[number]);
  }

  std::vector<TextEdit> takeEdits() {
    llvm::stable_sort(edits, [](const TextEdit &a, const TextEdit &b) {
      return std::tie(a.begin, a.end) < std::tie(b.begin, b.end);
    });
    return std::move(edits);
  }

private:
  static std::string print(const protobuf::FieldDescriptor &field, llvm::ArrayRef<WireField> values,
                           bool onOneLine) {
    std::unique_ptr<protobuf::Message> holder(protobuf::MessageFactory::generated_factory()
                                                  ->GetPrototype(field.containing_type())
                                                  ->New());
    for (const WireField &value : values)
      holder->MergeFromString(value.encoded.str());
    protobuf::TextFormat::Printer printer;
    printer.SetSingleLineMode(onOneLine);
    printer.SetExpandAny(true);
    std::string printed;
    printer.PrintToString(*holder, &printed);
    return llvm::StringRef(printed).rtrim().str();
  }

  /// Prints `values` as `model` is laid out, and gives what separates such fields.
  std::pair<std::string, std::string> printLike(const FieldSpan &model,
                                                const protobuf::FieldDescriptor &field,
                                                llvm::ArrayRef<WireField> values) const {
    std::optional<llvm::StringRef> indent = indentAt(text, model.begin);
    // TextFormat's own layout has nothing after an opening bracket.
    llvm::StringRef opening =
        text.slice(model.begin, model.end).take_until([](char c) { return c == '\n'; }).rtrim();
    bool isCompact = !indent || (!model.messages.empty() && !opening.ends_with("{")) ||
                     !text.substr(model.end).ltrim(" \t").take_front().find_first_not_of("\r\n#");
    std::string separator =
        indent && (!isCompact || !model.messages.empty()) ? (newline + *indent).str() : " ";
    std::string printed;
    for (const WireField &value : values)
      printed += (printed.empty() ? "" : separator) +
                 reindent(print(field, value, isCompact), newline, indent.value_or(""));
    return {printed, separator};
  }

  void insertAfter(const FieldSpan &span, const protobuf::FieldDescriptor &field,
                   llvm::ArrayRef<WireField> values) {
    if (values.empty())
      return;
    auto [printed, separator] = printLike(span, field, values);
    // A comment at the end of the line belongs to what is on it.
    std::size_t at = span.end;
    if (separator != " " && text.substr(at).ltrim(" \t").starts_with("#"))
      at += text.substr(at).take_until([](char c) { return c == '\r' || c == '\n'; }).size();
    edits.push_back({at, at, separator + printed});
  }

  void remove(const FieldSpan &span) {
    // What separates it from the field before goes too, unless that ends a comment.
    std::size_t begin = text.take_front(span.begin).rtrim(" \t").size();
    std::size_t end = span.end;
    if (indentAt(text, span.begin)) {
      llvm::StringRef rest = text.substr(end).ltrim(" \t");
      if (!rest.consume_front(newline))
        begin = span.begin;
      end = text.size() - rest.size();
    }
    edits.push_back({begin, end, ""});
  }

  void replace(const FieldSpan &span, const protobuf::FieldDescriptor &field,
               llvm::ArrayRef<WireField> values) {
    if (values.empty())
      return remove(span);
    edits.push_back({span.begin, span.end, printLike(span, field, values).first});
  }

  void editField(const protobuf::FieldDescriptor &field, const Spans &spans, const Fields &before,
                 const Fields &after) {
    const protobuf::Descriptor *type = field.message_type();
    bool isPlainMessage = type && type->full_name() != "google.protobuf.Any";
    std::vector<FieldSpan::Inside> messages;
    for (const FieldSpan *span : spans)
      llvm::append_range(messages, span->messages);

    bool hasOneSpanEach = spans.size() == before.size() && !field.is_packed() &&
                          llvm::none_of(spans, std::mem_fn(&FieldSpan::isList));
    bool keepsItsElements =
        before.size() == after.size() &&
        (!hasOneSpanEach || before.size() == 1 || field.name() == "meta_graphs");
    if (isPlainMessage && keepsItsElements && messages.size() == before.size()) {
      for (auto [inside, old, now] : llvm::zip_equal(messages, before, after))
        editMessage(*type, inside, old.payload, now.payload);
    } else if (hasOneSpanEach) {
      editElements(field, isPlainMessage ? type : nullptr, spans, before, after);
    } else {
      replace(*spans.front(), field, after);
      for (const FieldSpan *span : llvm::drop_begin(spans))
        remove(*span);
    }
  }

  /// Keeps each old element that has a match, in order, among the new ones.
  void editElements(const protobuf::FieldDescriptor &field, const protobuf::Descriptor *type,
                    const Spans &spans, const Fields &before, const Fields &after) {
    llvm::DenseMap<llvm::StringRef, llvm::SmallVector<std::size_t, 1>> oldByIdentity;
    for (std::size_t index = before.size(); index-- > 0;)
      oldByIdentity[identityOf(before[index], type)].push_back(index);

    std::size_t nextOld = 0;
    std::size_t nextNew = 0;
    auto settleUpTo = [&](std::size_t oldEnd, std::size_t newEnd) {
      llvm::ArrayRef<WireField> added = llvm::ArrayRef(after).slice(nextNew, newEnd - nextNew);
      if (nextOld < oldEnd) {
        replace(*spans[nextOld], field, added);
        for (std::size_t index = nextOld + 1; index < oldEnd; ++index)
          remove(*spans[index]);
      } else if (oldEnd > 0) {
        insertAfter(*spans[oldEnd - 1], field, added);
      } else if (!added.empty()) {
        auto [printed, separator] = printLike(*spans.front(), field, added);
        edits.push_back({spans.front()->begin, spans.front()->begin, printed + separator});
      }
    };
    for (auto [index, value] : llvm::enumerate(after)) {
      auto &candidates = oldByIdentity[identityOf(value, type)];
      while (!candidates.empty() && candidates.back() < nextOld)
        candidates.pop_back();
      if (candidates.empty())
        continue;
      std::size_t match = candidates.back();
      settleUpTo(match, index);
      if (type)
        editMessage(*type, spans[match]->messages.front(), before[match].payload, value.payload);
      nextOld = match + 1;
      nextNew = index + 1;
    }
    settleUpTo(before.size(), after.size());
  }

  llvm::StringRef text;
  llvm::StringRef newline;
  std::vector<TextEdit> edits;
};

} // namespace

std::vector<TextEdit> editProtobufText(llvm::StringRef text, ModelKind kind, llvm::StringRef before,
                                       llvm::StringRef after) {
  Editor editor(text);
  editor.editMessage(messageTypeOf(kind), {0, text.size()}, before, after);
  return editor.takeEdits();
}

GraphExcerptEditor::GraphExcerptEditor(llvm::StringRef text, llvm::StringRef wire)
    : text(text), spans(scanFields(text, {0, text.size()})),
      nodes(std::move(fieldsByNumber(wire)[tensorflow::GraphDef::kNodeFieldNumber])) {
  llvm::erase_if(spans, [](const FieldSpan &span) { return span.name != "node"; });
  if (llvm::any_of(spans, std::mem_fn(&FieldSpan::isList)))
    spans.clear();
}

std::optional<std::vector<TextEdit>>
GraphExcerptEditor::editsFor(EditedModule excerpt,
                             llvm::ArrayRef<mlir::Operation *> originals) const {
  if (spans.size() != nodes.size())
    return std::nullopt;
  Spans own;
  Fields before;
  for (mlir::Operation *op : originals) {
    if (!mlir::isa<tfpb::GraphOp>(op->getParentOp()))
      return std::nullopt;
    if (auto node = mlir::dyn_cast<tfpb::NodeOp>(op)) {
      auto field = std::ranges::lower_bound(nodes, node.getEncoded().begin(), {},
                                            [](const WireField &f) { return f.payload.begin(); });
      own.push_back(&spans[field - nodes.begin()]);
      before.push_back(*field);
    }
  }
  if (before.empty())
    return std::nullopt;
  // The rewriter writes all of the module's nodes in place of the first that it meets.
  std::optional<Rope> after = llvm::expectedToOptional(
      rewriteProtobuf(before.front().encoded, ModelKind::GraphDef, excerpt));
  if (!after)
    return std::nullopt;
  Editor editor(text);
  editor.editNodes(own, before, after->join());
  return editor.takeEdits();
}

} // namespace tftidy
