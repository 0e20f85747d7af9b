#pragma once

#include <set>

#include "pipeline/models/stored_encoder.h"
#include "pipeline/project/open_project.h"
#include "pipeline/question/units.h"
#include "summary/background.h"
#include "summary/pool.h"

namespace conspect {

/// One question of an open project, with its texts and vectors at hand.
///
/// Its analysis is in the project's unit: where themes were found among sentences, each of its records is a clause.
/// `close` gives the analysis back to the project.
class Workbench {
 public:
  /// The question's corpus may have grown beyond its placements. For the user's own vectors, `vector_rows` then has
  /// for each record of the batch its number in the whole corpus, if it was added.
  Workbench(OpenProject& open, std::size_t question, std::span<const std::optional<std::uint32_t>> vector_rows = {});
  void close();

  const Texts& texts() const { return *texts_; }
  const Material& material() const { return *material_; }
  /// Those that the themes were found in, by ordinary text; and which of them the project did not have.
  const TextVectors& vectors() const { return vectors_; }
  const std::vector<bool>& is_unstored() const { return is_unstored_; }
  /// Once it is closed.
  TextVectors take_vectors() { return std::move(vectors_); }
  /// Empty for a record without an ordinary text.
  std::vector<float> vector_of(std::uint32_t record) const;
  const std::optional<Units>& units() const { return units_; }

  /// By theme or by subtheme: its distinct texts, in order.
  std::vector<std::vector<Member>> members(Level level) const;
  /// The texts that an edit keeps out of quotes.
  std::set<std::uint32_t> hidden_texts() const;
  /// The quotes that it hid.
  std::vector<Source> hidden() const;

  Analysis analysis;
  Fitted& fitted;
  const Settings& settings;
  const Monitor& monitor;

 private:
  void load_vectors(OpenProject& open, std::size_t question, std::span<const std::optional<std::uint32_t>> vector_rows);

  Analysis& home_;
  StoredEncoder encoder_;
  std::optional<Units> units_;
  /// With units: by record, its status if it has none.
  std::vector<Placement> statuses_;
  std::unique_ptr<Texts> texts_;
  TextVectors vectors_;
  std::vector<bool> is_unstored_;
  /// Beside the user's own vectors, the encoder's.
  std::optional<VectorFile> encoded_;
  std::optional<Background> background_;
  std::optional<Material> material_;
};

}  // namespace conspect
