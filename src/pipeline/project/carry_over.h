#pragma once

#include "pipeline/project/corrections.h"

namespace conspect {

/// Where a record is, as `Corrections::Move::to` would say it.
std::string_view destination_of(const Analysis& analysis, std::uint32_t record);

/// Turns corrections of `then` into corrections of `now`, which is the same analysis after any number of steps. What
/// was meant for a theme that has gone goes to its heir, and what is so already is dropped.
Corrections carry_over(Corrections corrections, const Analysis& then, const Analysis& now);

}  // namespace conspect
