#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "conspect/analysis.h"
#include "embed/encoders.h"
#include "text/leaning.h"
#include "themes/mention_model.h"

namespace conspect {

/// A fair sample of a corpus's clauses.
struct ToneSample {
  std::vector<Leaning> leanings;
  /// Unit vectors, a row for each leaning.
  Matrix vectors;
  std::size_t words = 0;
  /// The question that they answer, or their column's name.
  std::string_view question;
};

/// Learns a corpus's own ways of praising and complaining, with no label: word lists and a probe on a few stock
/// phrases mark the sample, and the model's probe is fitted to those marks. Where the question asks for one
/// side, or nearly all answers take one, a bare "The food." takes it too.
ToneModel fit_tone(const ToneSample& sample, const Encoder& encoder, const Monitor& monitor);

/// A clause's tone by itself: above 1 for plain praise, and below -1 for a plain complaint.
float score_tone(const ToneModel& model, const Leaning& leaning, std::span<const float> vector);

struct ClauseTone {
  float score = 0;
  /// Whether a "but" sets it against what came before.
  bool is_contrast = false;
};

/// The tones of all the clauses of one text. The rest of the text decides a faint clause, but never turns a plain one.
std::vector<Tone> judge_tones(const ToneModel& model, std::span<const ClauseTone> clauses);

}  // namespace conspect
