#include "embed/ignoring_encoder.h"

#include <algorithm>

#include "base/parallel.h"

namespace conspect {

namespace {

class IgnoringEncoder final : public Encoder {
 public:
  IgnoringEncoder(std::shared_ptr<const Encoder> inner, const Texts& texts) : inner_(std::move(inner)), texts_(texts) {}

  EncoderIdentity identity() const override { return inner_->identity(); }
  std::size_t dimensions() const override { return inner_->dimensions(); }
  bool knows_meanings() const override { return inner_->knows_meanings(); }

  Matrix encode(std::span<const std::string_view> texts, Task& task) const override {
    std::vector<std::string> rests(texts.size());
    parallel_blocks(texts.size(), 64, [&](std::size_t begin, std::size_t end) {
      check_cancelled(task.monitor());
      for (std::size_t text = begin; text < end; ++text)
        rests[text] = texts_.ignored().remove_from(texts[text], texts_.languages());
    });
    std::vector<std::string_view> views(rests.begin(), rests.end());
    // Not every encoder takes an empty text.
    for (std::size_t text = 0; text < texts.size(); ++text)
      views[text] = rests[text].empty() ? texts[text] : views[text];
    Matrix vectors = inner_->encode(views, task);
    task.advance(total_bytes(texts) - total_bytes(views));
    for (std::size_t text = 0; text < texts.size(); ++text) {
      if (rests[text].empty()) std::ranges::fill(vectors.row(text), 0.0F);
    }
    return vectors;
  }

 private:
  std::shared_ptr<const Encoder> inner_;
  const Texts& texts_;
};

}  // namespace

Encoders without_ignored_words(const Encoders& encoders, const Texts& texts) {
  if (texts.ignored().empty()) return encoders;
  Encoders ignoring = encoders;
  ignoring.precise = std::make_shared<IgnoringEncoder>(encoders.precise, texts);
  ignoring.quick = encoders.has_student() ? std::make_shared<IgnoringEncoder>(encoders.quick, texts) : ignoring.precise;
  return ignoring;
}

}  // namespace conspect
