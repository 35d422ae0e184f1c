namespace tftidy::backend {

inline Signatures signaturesOf(const ModelFile &file, std::size_t program) {
  return signaturesOf(model::MetaGraph(file, program, file.path()));
}

} // namespace tftidy::backend
