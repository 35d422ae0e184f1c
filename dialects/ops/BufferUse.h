// What kernels do with the buffers of their inputs, as `scripts/measure_buffer_use.py` found it.
#pragma once

#include "dialects/ops/OpDef.h"

namespace tftidy {

enum class BufferUse : std::uint8_t {
  Reads,    ///< Nothing holds the buffer once the op has run.
  Forwards, ///< An output may be the buffer, be a part of it, or hold it, as a tensor list does.
  Retains,  ///< The state that the op writes holds the buffer.
  Writes,   ///< It changes the buffer, though it takes it as a value.
  Unknown,  ///< It was not measured, and may forward the buffer or, if it has state, retain it.
};

/// `input` is one of the op's arguments.
BufferUse measuredBufferUse(const OpDef &op, const ArgDef &input);

} // namespace tftidy
