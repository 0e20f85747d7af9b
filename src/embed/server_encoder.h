#pragma once

#include <memory>

#include "conspect/options.h"
#include "embed/encoder.h"
#include "llm/chat.h"

namespace conspect {

class Server;

/// Vectors from a server that speaks OpenAI's embeddings protocol. Each text's is cached, so none is paid for twice.
///
/// A text that overflows the model is cut until it fits. Any other failure throws, as no theme can do without vectors.
class ServerEncoder : public Encoder {
 public:
  /// `expected` is noted before the first call. Throws `InputError` if the address or the key is wrong.
  ServerEncoder(const Options& options, ReplyCache cache, Estimate expected, const Monitor& monitor);
  ~ServerEncoder() override;

  EncoderIdentity identity() const override;
  std::size_t dimensions() const override { return dimensions_; }
  Matrix encode(std::span<const std::string_view> texts, Task& task) const override;

 private:
  std::string key_of(std::string_view text) const;
  /// Each vector's bytes.
  std::vector<std::string> fetch(std::span<const std::string_view> texts) const;
  std::vector<std::string> fetch_and_keep(std::span<const std::string_view> texts) const;

  std::unique_ptr<Server> server_;
  ReplyCache cache_;
  Estimate expected_;
  std::size_t dimensions_ = 0;
};

/// What it costs to embed each of these texts once.
Estimate estimate_embedding(std::span<const std::string_view> texts);

}  // namespace conspect
