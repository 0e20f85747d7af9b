#pragma once

#include <filesystem>
#include <optional>

#include "base/corpus.h"
#include "conspect/options.h"
#include "llm/chat.h"
#include "store/reply_store.h"

namespace conspect {

/// A job's language model, if it has one, and the store for the replies of any server.
struct Servers {
  /// Replies are kept in `folder`; or if that is empty, where the options say, and also sought in the database
  /// `project`. Throws `InputError` if the language model's address or key is wrong.
  Servers(const Corpus& corpus, const Options& options, const std::filesystem::path& folder, const Monitor& monitor,
          const std::filesystem::path& project = {});

  ReplyStore replies;
  std::optional<Chat> chat;
};

}  // namespace conspect
