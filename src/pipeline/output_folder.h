#pragma once

#include <filesystem>

#include "store/project.h"
#include "store/reply_store.h"

namespace conspect {

/// Throws, before any work is done, if the results could not go into this folder, or would replace files that
/// Conspect did not write.
void check_output_folder(const std::filesystem::path& folder);

/// Writes the database and the reports, and only when all are on the disk puts them in place. A report that was
/// changed since Conspect wrote it is kept under another name.
void write_outputs(const std::filesystem::path& folder, const Analysis& analysis, const Fitted& fitted,
                   ReplyStore& replies, const Monitor& monitor);

}  // namespace conspect
