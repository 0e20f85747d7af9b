#pragma once

#include "base/vector_file.h"
#include "embed/encoder.h"
#include "judge/judge.h"

namespace conspect {

/// Scores by the cosine between a text's vector and the sum of the summary's, all less the corpus's mean.
class EmbeddedJudge final : public Judge {
 public:
  /// `vectors` are the texts', from `encoder`. Both must outlive this.
  EmbeddedJudge(const Encoder& encoder, const VectorFile& vectors, Monitor monitor);

  std::vector<Score> score(std::span<const Pairing> pairings) const override;

 private:
  void centre(std::span<float> vector) const;

  const Encoder& encoder_;
  const VectorFile& vectors_;
  Monitor monitor_;
  std::vector<float> mean_;
};

}  // namespace conspect
