// The unordered, conflicting accesses that cannot change a result, and so are no race.
#pragma once

#include "analyzer/state/Accesses.h"

namespace tftidy {

/// False if the access is in no race, whatever the other access is.
bool canRace(const Access &access, Analyses &analyses);

/// True if the two give the same result in either order. It knows each such pair one way round.
bool isBenignPair(const Access &first, const Access &second, Analyses &analyses);

/// True if no step that runs `write` uses what `read` gives, or if a race between writes is the
/// cause. This may search the graph, so ask it last.
bool isUnseenRace(const Access &read, const Access &write, Analyses &analyses);

} // namespace tftidy
