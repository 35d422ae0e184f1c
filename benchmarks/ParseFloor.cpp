// The least that a program on protobuf's generated classes pays to read a model: it parses the
// mapped file into an arena, and exits without freeing anything.

#include "benchmarks/floor.pb.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>

template <typename Message>
static bool parses(llvm::StringRef wire, google::protobuf::Arena &arena) {
  return google::protobuf::Arena::CreateMessage<Message>(&arena)->ParseFromArray(
      wire.data(), static_cast<int>(wire.size()));
}

int main(int argc, char **argv) {
  if (argc != 2) {
    llvm::errs() << "usage: tftidy-parse-floor GRAPH.pb | GRAPH.meta\n";
    return EXIT_FAILURE;
  }
  llvm::StringRef path = argv[1];
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file) {
    llvm::errs() << path << ": " << file.getError().message() << '\n';
    return EXIT_FAILURE;
  }
  google::protobuf::Arena arena;
  bool isParsed = path.ends_with(".meta")
                      ? parses<parse_floor::MetaGraph>((*file)->getBuffer(), arena)
                      : parses<parse_floor::Graph>((*file)->getBuffer(), arena);
  if (!isParsed)
    llvm::errs() << path << ": this is not a binary graph\n";
  std::_Exit(isParsed ? EXIT_SUCCESS : EXIT_FAILURE);
}
