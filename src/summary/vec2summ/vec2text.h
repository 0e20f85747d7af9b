#pragma once

#include <memory>

#include "embed/gtr_encoder.h"
#include "neural/detokenizer.h"
#include "summary/vec2summ/inverter.h"

namespace conspect::vec2summ {

/// The inverter of Morris et al. (2023). One T5 writes a first guess from the vector, and another corrects it, given
/// the vector, the guess and the guess's vector.
class Vec2Text final : public Inverter {
 public:
  /// Opens the models, and downloads what the cache lacks. The checkpoints say which of GTR's spaces they invert, and
  /// the encoder is set to that. Throws `InputError` if the three do not belong together.
  Vec2Text(const Vec2SummOptions& options, const Monitor& monitor);
  ~Vec2Text() override;

  const Encoder& encoder() const override { return *encoder_; }
  std::shared_ptr<const Encoder> shared_encoder() const { return encoder_; }
  std::vector<Draft> hypothesize(std::span<const float> target, const Monitor& monitor) const override;
  std::vector<Draft> correct(std::span<const float> target, std::span<const Hypothesis> beam, const Tried& tried,
                             const Monitor& monitor) const override;

 private:
  class Network;

  /// At the length that the space's vectors have.
  std::vector<float> in_space(std::span<const float> target) const;
  std::vector<Draft> write(const Network& network, std::span<const Matrix> encoded, std::size_t beam,
                           std::size_t most_tokens, const Monitor& monitor) const;

  std::size_t beam_;
  std::size_t first_guess_tokens_ = 0;
  GtrSpace space_ = GtrSpace::kFull;
  std::shared_ptr<const GtrEncoder> encoder_;
  std::unique_ptr<const Detokenizer> detokenizer_;
  std::unique_ptr<const Network> hypothesizer_;
  std::unique_ptr<const Network> corrector_;
};

}  // namespace conspect::vec2summ
