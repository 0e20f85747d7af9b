#include "pipeline/servers.h"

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

std::uint64_t fingerprint(const Texts& texts) {
  std::uint64_t hash = 0;
  for (const std::string_view text : texts.all()) hash = hash_bytes(text, hash);
  return hash;
}

}  // namespace

Servers::Servers(const Texts& texts, const Options& options, const fs::path& folder, const Monitor& monitor)
    : replies(replies_file(options, folder), folder.empty() ? folder : folder / kDatabaseName, fingerprint(texts),
              uses_server(options)) {
  if (!options.llm.url.empty()) chat.emplace(options.llm, replies.cache(), monitor);
  if (folder.empty() && !replies.file().empty()) note(monitor, "Replies are cached in " + replies.file().string());
}

}  // namespace conspect
