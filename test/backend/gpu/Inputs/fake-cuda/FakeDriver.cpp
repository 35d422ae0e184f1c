// FAKE_CUDA_FAIL names a function that is to fail. FAKE_CUDA_CAPABILITY is that of the card.
// FAKE_CUDA_PTX is a folder, in which each process leaves one file with all the PTX that it loaded.
#include "Card.h"

#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <fstream>
#include <iostream>
#include <map>
#include <unistd.h>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): these are the names in the header.
struct CUctx_st {
  int holders = 0;
};
struct CUfunc_st {
  std::unique_ptr<fake::Program> program;
};
struct CUmod_st {
  CUfunc_st function;
};
// NOLINTEND(readability-identifier-naming)

namespace {

bool isInitialised = false;
CUctx_st primary;
thread_local CUcontext current = nullptr;
/// As on a card, a kernel's failure shows only in later calls, and then in all of them.
CUresult sticky = CUDA_SUCCESS;
std::map<CUdeviceptr, std::vector<char>> blocks;
CUdeviceptr nextAddress = CUdeviceptr{1} << 60;

bool isToFail(const char *function) { return fake::setting("FAIL") == function; }

template <typename Work>
CUresult inContext(Work work) {
  if (!fake::hasContext())
    return CUDA_ERROR_INVALID_CONTEXT;
  try {
    return sticky == CUDA_SUCCESS ? work() : sticky;
  } catch (const std::exception &failure) {
    std::cerr << "fake CUDA: " << failure.what() << '\n';
    return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult copy(void *to, const void *from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
  return CUDA_SUCCESS;
}

void keep(const std::string &ptx) {
  std::string folder = fake::setting("PTX");
  if (folder.empty())
    return;
  std::ofstream file(folder + "/" + std::to_string(getpid()) + ".ptx",
                     std::ios::app | std::ios::ate);
  file << (file.tellp() == 0 ? ptx : ptx.substr(ptx.find('\n', ptx.find(".address_size"))));
}

} // namespace

char *fake::onHost(std::uint64_t address, std::size_t bytes) {
  auto block = blocks.upper_bound(address);
  if (block != blocks.begin())
    --block;
  if (block == blocks.end() || address < block->first ||
      address + bytes > block->first + block->second.size())
    throw std::runtime_error("an address is outside the card's memory");
  return block->second.data() + (address - block->first);
}

bool fake::hasContext() { return current == &primary && primary.holders > 0; }

std::string fake::setting(const std::string &name) {
  const char *value = std::getenv(("FAKE_CUDA_" + name).c_str());
  return value ? value : "";
}

void fake::record(const std::string &line) {
  std::ofstream(setting("LOG"), std::ios::app) << line << '\n';
}

CUresult cuInit(unsigned flags) {
  isInitialised = flags == 0 && !isToFail("cuInit");
  return isInitialised ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuGetErrorName(CUresult error, const char **text) {
  *text = error == CUDA_ERROR_NO_DEVICE         ? "CUDA_ERROR_NO_DEVICE"
          : error == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS"
                                                : nullptr;
  return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult, const char **text) {
  *text = "the driver's own words";
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  *device = ordinal;
  return isInitialised ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice) {
  std::strncpy(name, "a fake card", length);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice) {
  std::string given = fake::setting("CAPABILITY");
  int capability = given.empty() ? 90 : std::stoi(given);
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
    *value = capability / 10;
  else if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
    *value = capability % 10;
  else
    return CUDA_ERROR_INVALID_VALUE;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice) {
  ++primary.holders;
  *context = &primary;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice) {
  if (--primary.holders == 0 && sticky == CUDA_SUCCESS)
    fake::record("released, with " + std::to_string(blocks.size()) + " blocks left");
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  current = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize() {
  return inContext([] { return CUDA_SUCCESS; });
}

CUresult cuMemAlloc(CUdeviceptr *address, std::size_t bytes) {
  return inContext([&] {
    if (bytes == 0 || isToFail("cuMemAlloc"))
      return bytes == 0 ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_OUT_OF_MEMORY;
    fake::record("allocate " + std::to_string(bytes));
    *address = nextAddress += CUdeviceptr{1} << 36;
    blocks[*address].assign(bytes, '\xff');
    return CUDA_SUCCESS;
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  return inContext([&] { return blocks.erase(address) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; });
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, std::size_t bytes) {
  fake::record("upload " + std::to_string(bytes));
  return inContext([&] { return copy(fake::onHost(to, bytes), from, bytes); });
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, std::size_t bytes) {
  fake::record("download " + std::to_string(bytes));
  return inContext([&] { return copy(to, fake::onHost(from, bytes), bytes); });
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, std::size_t bytes) {
  fake::record("copy " + std::to_string(bytes));
  return inContext([&] { return copy(fake::onHost(to, bytes), fake::onHost(from, bytes), bytes); });
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            CUjit_option *options, void **values) {
  return inContext([&] {
    if (isToFail("cuModuleLoadDataEx")) {
      std::map<CUjit_option, void *> given;
      for (unsigned k = 0; k < count; ++k)
        given[options[k]] = values[k];
      std::strncpy(static_cast<char *>(given.at(CU_JIT_ERROR_LOG_BUFFER)), "the compiler's log\n",
                   reinterpret_cast<std::size_t>(given.at(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)));
      return CUDA_ERROR_INVALID_PTX;
    }
    keep(static_cast<const char *>(image));
    *module = new CUmod_st{{fake::Program::parse(static_cast<const char *>(image))}};
    return CUDA_SUCCESS;
  });
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  *function = &module->function;
  return module->function.program->name() == name ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuModuleUnload(CUmodule module) {
  delete module;
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ,
                        unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                        CUstream stream, void **parameters, void **extra) {
  return inContext([&] {
    // The limits in the CUDA programming guide's table of compute capabilities.
    if (gridX == 0 || gridX > 0x7fffffff || gridY == 0 || gridY > 65535 || blockX == 0 ||
        blockX > 1024)
      return CUDA_ERROR_INVALID_VALUE;
    if (gridZ != 1 || blockY != 1 || blockZ != 1 || sharedBytes != 0 || stream || extra)
      return CUDA_ERROR_NOT_SUPPORTED;
    if (isToFail("cuLaunchKernel"))
      sticky = CUDA_ERROR_ILLEGAL_ADDRESS;
    else
      function->program->run(gridX, gridY, blockX, parameters);
    return CUDA_SUCCESS;
  });
}
