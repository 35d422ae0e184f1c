#pragma once

#include "backend/executor/ExecutionPlan.h"

namespace tftidy::backend {

/// Runs each item of `plan` once for each trip of its loops, one item at a time. Returns the
/// fetches, of which a ref is still a ref.
///
/// Where the edges leave the order open, a change of state waits until nothing else can run, and
/// changes go in the order of the file. So a racing read sees the old value, in a ref variable and
/// in a resource alike.
///
/// `occasion` tells this run from every other of the session, and seeds its random ops.
std::vector<Tensor> execute(Session &session, const ExecutionPlan &plan,
                            llvm::ArrayRef<Tensor> feeds, std::uint64_t occasion);

/// Hashes that are the same in every process, and for a node of the same name in another graph.
std::uint64_t mixIn(std::uint64_t hash, std::uint64_t number);
std::uint64_t mixIn(std::uint64_t hash, const Node &node);

} // namespace tftidy::backend
