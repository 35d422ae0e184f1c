#include "fixer/migration/KernelDifferences.h"

#include "analyzer/DisplayNames.h"
#include "fixer/migration/StaleReads.h"

namespace tftidy {
namespace {

/// On a CPU, `ResourceScatterDiv` fails on a divisor of 0, where `ScatterDiv` gives an infinity
/// (`ValidateInput` in kernels/resource_variable_ops.cc).
bool mayDivideByZero(const Node &writer) {
  if (!writer.is(ops::ScatterDiv))
    return false;
  const Value &divisors = *writer.inputs.back().value;
  // Integers cannot be divided by 0 in either form.
  if (mlir::isa_and_present<mlir::IntegerType>(divisors.dtype))
    return false;
  auto known = mlir::dyn_cast_if_present<mlir::DenseFPElementsAttr>(constantElementsOf(divisors));
  if (!known)
    return true;
  auto numbers = known.getValues<llvm::APFloat>();
  return known.isSplat() ? numbers[0].isZero()
                         : llvm::any_of(numbers, std::mem_fn(&llvm::APFloat::isZero));
}

/// True if the two scatters, which may be one in a loop, can run at the same time.
bool mayOverlap(const Node &first, const Node &second, Analyses &analyses) {
  auto &order = analyses.get<HappensBefore>();
  if (!analyses.get<Steps>().sharedBy(first, second))
    return false;
  if (!order.areOrdered(first, second) && !analyses.get<Branches>().exclude(first, second))
    return true;
  const Frames &frames = analyses.get<Frames>();
  for (const Frame *loop = frames.of(first); loop && loop->parent; loop = loop->parent)
    if (loop->overlapsIterations && frames.isInside(second, *loop) &&
        !(order.isBeforeNextIteration(first, second, *loop) &&
          order.isBeforeNextIteration(second, first, *loop)))
      return true;
  return false;
}

std::string differenceOfScatters(llvm::ArrayRef<Access> writes, Analyses &analyses) {
  std::vector<const Node *> locked;
  for (const Access &write : writes) {
    const Node &writer = *write.leaf;
    if (mayDivideByZero(writer))
      return formatMessage(
          "{0} may divide by 0, which gives an infinity now and fails on a resource", writer);
    if (!write.isDirect() || !losesLock(writer))
      continue;
    locked.push_back(&writer);
    for (const Node *other : llvm::reverse(locked)) {
      if (!analyses.get<WorkBudget>().spend())
        return ""; // Every migration is then refused.
      if (mayOverlap(*other, writer, analyses))
        return formatMessage(
            "only `use_locking` keeps {0} apart from {1}, and a scatter into a resource "
            "has no such lock, so updates may be lost",
            writer, other == &writer ? "its other iterations" : displayName(*other));
    }
  }
  return "";
}

bool isSetByLoader(const Resource &variable, Analyses &analyses) {
  if (!analyses.graph.traits.isLoadedAsAWhole)
    return false;
  auto &steps = analyses.get<Steps>();
  const Body &body = *variable.declaration().body;
  for (const Step &step : steps.of(body))
    if (step.kind == Step::Kind::Restore || step.kind == Step::Kind::Initialise)
      for (const Access &write : analyses.get<StaleReads>().writesTo(variable, body))
        if (write.effect == Effect::Assign && steps.runs(step, *write.node))
          return true;
  return false;
}

} // namespace

bool losesLock(const Node &writer) {
  return schemaOf(writer.op->semantics.resourceForm).has(Trait::SharedLock) &&
         writer.boolAttribute("use_locking") == true;
}

std::string kernelDifferenceOf(const Resource &variable, Analyses &analyses) {
  // A tensor with no elements needs no buffer (`Tensor::IsInitialized`), so a program may well
  // never run its initialiser.
  auto shape = HandleData::declaredBy(variable.declaration()).shape;
  if (variable.kind == StateKind::RefVariable && shape && llvm::is_contained(*shape, 0) &&
      !isSetByLoader(variable, analyses))
    return "it has no elements, so it can now be read without being initialised, and a resource "
           "cannot";

  llvm::SmallPtrSet<const Body *, 1> seen;
  for (const Node *declaration : variable.declarations) {
    if (!seen.insert(declaration->body).second)
      continue;
    llvm::ArrayRef<Access> writes =
        analyses.get<StaleReads>().writesTo(variable, *declaration->body);
    if (std::string difference = differenceOfScatters(writes, analyses); !difference.empty())
      return difference;
  }
  return "";
}

} // namespace tftidy
