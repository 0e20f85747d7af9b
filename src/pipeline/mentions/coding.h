#pragma once

#include <cstdint>
#include <span>

#include "conspect/analysis.h"
#include "store/project.h"
#include "summary/pool.h"

namespace conspect {

// Here `grouping` are the encoders that leave out the ignored words, and `material.vectors`, if given, are theirs.

/// Learns `fitted.mentions` from the corpus, and names the watch list in the analysis's method. The analysis must have
/// its placements, and `fitted` its model and rows.
void fit_mentions(const Material& material, const Encoders& grouping, const Options& options, Analysis& analysis,
                  Fitted& fitted);

/// Codes the records from `first_record` on, given their placements: their mentions and alerts replace any that they
/// had. A record's mentions do not depend on the other records. With the unit `sentence`, each record is one mention.
void find_mentions(const Material& material, const Encoders& grouping, const Fitted& fitted, std::uint32_t first_record,
                   Analysis& analysis);

/// Gives some themes, by their places in `all_levels`, a quote for each side that they have: a mention that is typical
/// of the theme, surely of that tone and readable alone, and that overlaps nothing in `fitted.hidden`.
void quote_sides(const Material& material, const Fitted& fitted, std::span<const std::uint32_t> themes,
                 Analysis& analysis);

/// Renames each divided theme, of any level, whose name takes a side. A name that the user gave stays.
void name_neutrally(const Texts& texts, Analysis& analysis);

/// Adds "in general" to a theme's one English word that another's name narrows: beside "Hotel prices", a bare "Hotels"
/// would seem to hold that theme too. A name that the user gave stays.
void mark_general_names(const Languages& languages, Analysis& analysis);

}  // namespace conspect
