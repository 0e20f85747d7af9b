#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/matrix.h"

namespace conspect {

/// What tells praise from complaint in one corpus.
struct ToneModel {
  /// A linear probe on a clause's unit vector: about 1 for praise and -1 for complaint. May be empty.
  std::vector<float> weights;
  float bias = 0;
  /// From 0 for a corpus of plain facts to 1 for one of opinions, in which less evidence marks a clause.
  float subjectivity = 1;
  /// Whether the texts are mostly proposals, so that "should" speaks for a thing and is no complaint.
  bool is_debate = false;
};

/// One entry of a watch list.
struct Concern {
  std::string name;
  /// Unit vectors of its wordings, and the direction that sets them apart from the corpus. Empty if the encoder knows
  /// no meanings.
  Matrix examples;
  std::vector<float> direction;
  /// How far along that direction the corpus lies.
  float offset = 0;
  /// Words and phrases that hint at it, each with a weight of at most 1. One that only seems to has less than 0.
  std::vector<std::string> cues;
  std::vector<float> cue_weights;
};

struct WatchModel {
  std::vector<Concern> concerns;
  /// Unit vectors of everyday remarks in like words.
  Matrix harmless;
};

/// What gives a clause a theme other than its text's.
struct SecondThemeModel {
  /// The median fit of a placed text.
  float typical_fit = 1;
  /// Only where the themes were found in the user's own vectors: the mean of the clause encoder's vectors, and for each
  /// row of the theme model a centroid about that mean.
  std::vector<float> mean;
  Matrix centroids;
  /// The rows of the theme of odds and ends. Any clause with no subject would fit it, so it is nobody's second theme.
  std::vector<std::uint32_t> catch_all_rows;
};

/// All that it takes, beside the theme model and the encoder, to code the clauses of any text.
struct MentionModel {
  SecondThemeModel themes;
  ToneModel tone;
  WatchModel watch;
};

}  // namespace conspect
