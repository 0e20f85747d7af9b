#pragma once

#include <nlohmann/json_fwd.hpp>

#include "report/findings.h"

namespace conspect {

/// A count, its base and their ratio; and the same by weight.
nlohmann::ordered_json describe_fraction(const Fraction& fraction, bool is_weighted);

/// A mean, its interval and its respondents.
nlohmann::ordered_json describe_mean(const MeanScore& score);

/// An object with what result.json has under "time" and "compare", where there is any.
nlohmann::ordered_json describe_findings(const Findings& findings, const Analysis& analysis);

/// Sums of weights lose their last bits, which depend on the order of the rows.
double rounded(double value);

}  // namespace conspect
