#pragma once

#include <map>
#include <string>
#include <string_view>

#include "embed/term_table.h"
#include "store/project.h"

namespace conspect {

// The nested values of conspect.db, as JSON or CBOR. The `read_` functions throw `std::exception` on a damaged one.

/// All but the cells and whatever a corpus has for each record.
std::string roles_to_json(const Corpus& corpus);
void read_roles(std::string_view json, Corpus& corpus);

/// All but the corpus, the questions and the history.
std::string settings_to_json(const Project& project);
void read_settings(std::string_view json, Project& project);

/// All but the corpus, the question's records, the themes, the placements and the mentions.
std::string analysis_to_json(const Analysis& analysis);
void read_analysis(std::string_view json, Analysis& analysis);

std::string_view status_to_text(Status status);
Status read_status(std::string_view text);

std::string theme_to_json(const Theme& theme);
Theme read_theme(std::string_view json);

/// By a member's name: its value.
using CborParts = std::map<std::string, std::string>;

/// All but the texts' hashes.
CborParts fitted_to_cbor(const Fitted& fitted);
Fitted read_fitted(const CborParts& parts);

std::string table_to_cbor(const TermTable& table);
TermTable read_term_table(std::string_view cbor);

/// Throws unless every index and span in the project is within bounds, so that no later step has to ask.
void check_bounds(const Project& project);

}  // namespace conspect
