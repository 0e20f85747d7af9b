#include "embed/transformer_encoder.h"

#include <fmt/core.h>
#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cmath>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/vector_math.h"
#include "conspect/error.h"

namespace conspect {

namespace {

// Enough rows for the products to run at full speed, and few enough to stay near the cache.
constexpr std::size_t kBatchTokens = 512;

void pool(Pooling pooling, MatrixView states, std::span<float> vector) {
  std::ranges::copy(states.row(0), vector.begin());
  for (std::size_t token = 1; token < states.rows && pooling != Pooling::kFirstToken; ++token) {
    if (pooling == Pooling::kMean) {
      add_scaled(vector, states.row(token));
    } else {
      std::ranges::transform(vector, states.row(token), vector.begin(),
                             [](float a, float b) { return std::max(a, b); });
    }
  }
  if (pooling == Pooling::kMean) {
    for (float& value : vector) value /= static_cast<float>(states.rows);
  }
}

}  // namespace

std::vector<Span> cut_into_windows(std::span<const Token> tokens, std::size_t capacity) {
  std::vector<Span> windows;
  std::size_t begin = 0;
  for (std::size_t left = (tokens.size() + capacity - 1) / capacity; left > 1; --left) {
    const std::size_t even = begin + (tokens.size() - begin + left - 1) / left;
    const std::size_t earliest = std::max(begin + (even - begin + 1) / 2, tokens.size() - (left - 1) * capacity);
    std::size_t end = even;
    while (end > earliest && !tokens[end].starts_word) --end;
    if (!tokens[end].starts_word) end = even;
    windows.push_back({static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)});
    begin = end;
  }
  windows.push_back({static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(tokens.size())});
  return windows;
}

TransformerEncoder::TransformerEncoder(SentenceModel model, std::optional<ByteKernel> kernel, VectorCache cache)
    : model_(std::move(model)),
      transformer_(model_.config, model_.weights, kernel),
      prefix_(model_.tokenizer.tokenize(trim(model_.prefix))),
      cache_(std::move(cache)),
      key_seed_(hash_bytes(fmt::format("{} {} {} {}", CONSPECT_VERSION, kernel ? static_cast<int>(*kernel) : -1,
                                       static_cast<int>(model_.pooling), model_.prefix),
                           transformer_.fingerprint())) {}

std::uint64_t TransformerEncoder::key_of(std::span<const Token> tokens) const {
  std::uint64_t key = key_seed_;
  for (const Token token : tokens) key = hash_pair(key, token.id);
  return key;
}

EncoderIdentity TransformerEncoder::identity() const {
  return {model_.name, fmt::format("{:016x}", transformer_.fingerprint())};
}

std::vector<Token> TransformerEncoder::tokenize(std::string_view text) const {
  if (!model_.lowercases) return model_.tokenizer.tokenize(trim(text));
  std::string lower;
  icu::UnicodeString::fromUTF8(trim(text)).toLower(icu::Locale::getRoot()).toUTF8String(lower);
  return model_.tokenizer.tokenize(lower);
}

void TransformerEncoder::encode_batch(std::span<const Window> windows, MutableView vectors,
                                      const Monitor& monitor) const {
  PackedBatch batch;
  for (const Window& part : windows) {
    if (const auto opening = model_.tokenizer.opening_id()) batch.ids.push_back(*opening);
    for (const Token& token : prefix_) batch.ids.push_back(token.id);
    for (const Token& token : part.tokens) batch.ids.push_back(token.id);
    batch.ids.push_back(model_.tokenizer.closing_id());
    batch.starts.push_back(batch.ids.size());
  }
  const MatrixView states = transformer_.forward(batch, monitor);
  std::vector<std::uint64_t> keys;
  std::vector<std::uint32_t> rows;
  for (std::size_t index = 0; index < windows.size(); ++index) {
    keys.push_back(windows[index].key);
    const std::span<float> vector = vectors.row(rows.emplace_back(windows[index].row));
    pool(model_.pooling, states.row_range(batch.starts[index], batch.starts[index + 1]), vector);
    if (!std::isfinite(dot(vector, vector))) {
      throw InputError(fmt::format("the model file {} is damaged, as it gives no numbers; delete it and fetch it again",
                                   model_.weights.string()));
    }
  }
  if (cache_.keep) cache_.keep(keys, select_rows(vectors, rows));
}

Matrix TransformerEncoder::encode(std::span<const std::string_view> texts, Task& task) const {
  std::vector<std::vector<Token>> tokens(texts.size());
  parallel_blocks(texts.size(), 32, [&](std::size_t begin, std::size_t end) {
    check_cancelled(task.monitor());
    for (std::size_t text = begin; text < end; ++text) tokens[text] = tokenize(texts[text]);
  });
  std::vector<std::size_t> bytes(texts.size());
  std::ranges::transform(texts, bytes.begin(), &std::string_view::size);
  return encode_sequences(tokens, bytes, task);
}

Matrix TransformerEncoder::encode_tokens(std::span<const std::vector<Token>> sequences, Task& task) const {
  std::vector<std::size_t> counts(sequences.size());
  std::ranges::transform(sequences, counts.begin(), &std::vector<Token>::size);
  return encode_sequences(sequences, counts, task);
}

Matrix TransformerEncoder::encode_sequences(std::span<const std::vector<Token>> sequences,
                                            std::span<const std::size_t> work, Task& task) const {
  std::vector<Window> windows;
  for (std::size_t text = 0; text < sequences.size(); ++text) {
    const std::span<const Token> all = sequences[text];
    for (const Span run : cut_into_windows(all, window())) {
      const std::span<const Token> tokens = all.subspan(run.begin, run.size());
      const float share = all.empty() ? 1 : static_cast<float>(run.size()) / static_cast<float>(all.size());
      windows.push_back({text, tokens, share, key_of(tokens), windows.size()});
    }
  }
  const auto work_of = [&](const Window& part) { return part.share * static_cast<double>(work[part.text]); };

  Matrix pooled(windows.size(), dimensions());
  std::vector<std::vector<Window>> batches;
  std::size_t batch_tokens = kBatchTokens;
  for (const Window& part : windows) {
    if (cache_.find && cache_.find(part.key, pooled.row(part.row))) {
      task.advance(work_of(part));
      continue;
    }
    if (batch_tokens >= kBatchTokens) {
      batches.emplace_back();
      batch_tokens = 0;
    }
    batches.back().push_back(part);
    batch_tokens += part.tokens.size() + added_tokens();
  }
  parallel_for(batches.size(), [&](std::size_t batch) {
    encode_batch(batches[batch], pooled.view(), task.monitor());
    double done = 0;
    for (const Window& part : batches[batch]) done += work_of(part);
    task.advance(done);
  });

  Matrix vectors(sequences.size(), dimensions());
  for (std::size_t index = 0; index < windows.size(); ++index) {
    add_scaled(vectors.row(windows[index].text), pooled.row(index), windows[index].share);
  }
  if (model_.normalizes) normalize_rows(vectors);
  return vectors;
}

}  // namespace conspect
