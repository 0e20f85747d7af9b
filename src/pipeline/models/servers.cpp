#include "pipeline/models/servers.h"

#include "base/environment.h"
#include "base/hash.h"
#include "base/task.h"
#include "conspect/error.h"
#include "store/project.h"

namespace conspect {

namespace fs = std::filesystem;

namespace {

bool uses_server(const Options& options) {
  return !options.llm.url.empty() || !options.embedding.url.empty();
}

fs::path replies_file(const Options& options, const fs::path& folder) {
  if (!folder.empty()) return folder / kPendingRepliesName;
  if (!uses_server(options)) return {};
  if (!options.llm.cache.empty()) return options.llm.cache;
  if (const auto cache = environment({"XDG_CACHE_HOME"})) return fs::path(*cache) / "conspect/replies.db";
  if (const auto home = environment({"HOME"})) return fs::path(*home) / ".cache/conspect/replies.db";
  throw InputError("HOME is not set, so replies have no place; name a file with --llm-cache");
}

/// A sum, so that the order of the rows does not matter.
std::uint64_t fingerprint(const Corpus& corpus) {
  std::uint64_t sum = 0;
  for (std::size_t record = 0; record < corpus.size(); ++record) {
    for (const std::size_t column : corpus.text_columns)
      sum += corpus.is_left_out(record) ? 0 : hash_bytes(corpus.table.cell(record, column));
  }
  return sum;
}

}  // namespace

Servers::Servers(const Corpus& corpus, const Options& options, const fs::path& folder, const Monitor& monitor,
                 const fs::path& project)
    : replies(replies_file(options, folder), folder.empty() ? project : folder / kDatabaseName, fingerprint(corpus),
              uses_server(options)) {
  if (!options.llm.url.empty()) chat.emplace(options.llm, replies.cache(), monitor);
  if (folder.empty() && !replies.file().empty()) note(monitor, "Replies are cached in " + replies.file().string());
}

}  // namespace conspect
