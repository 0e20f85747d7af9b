#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "conspect/analysis.h"
#include "conspect/error.h"

namespace conspect {

// Work on the folder that `run` wrote. A change is one transaction, and waits for any other. The project says how its
// texts are read and embedded; of `Options`, only the threads, the server, `vectors` and a model's new place count.

struct Addition {
  Study study;
  std::size_t added = 0;
  std::size_t repeated = 0;  // records that were there already
};

/// Adds a batch. No earlier text moves, and a new subject becomes a new theme. With `append`, no record is taken for
/// one that is there already; without, it throws `InputError` where that cannot be told.
Addition add(const std::filesystem::path& folder, const InputOptions& input, bool append, const Options& options = {},
             const Monitor& monitor = {});

/// A correction. Themes are named by id or by name, and records by id.
struct Edit {
  enum class Kind {
    rename,     // one theme, area or subtheme gets `name`
    merge,      // the themes join the first, which gets any `name`
    split,      // one theme becomes `parts`, or a few if that is 0
    create,     // a theme called `name`, with the records
    move,       // the records go to the theme, or to none
    hide,       // the records, by id or by words of a quote, are no longer quoted
    set_aside,  // the themes, with their records
    from_file,  // what was changed in `file`, a copy of documents.csv or the workbook
    undo,       // the last edit or batch
  };
  Kind kind = Kind::undo;
  std::vector<std::string> themes;
  std::vector<std::string> records;
  std::string name;
  std::size_t parts = 0;
  std::string question;  // where the rest does not tell
  std::filesystem::path file;
};

struct Edited {
  Study study;
  std::string description;
};

Edited edit(const std::filesystem::path& folder, const Edit& change, const Options& options = {},
            const Monitor& monitor = {});

/// Gives new texts the themes of a project. A text's theme depends on no other text.
class Assigner {
 public:
  /// Reads all that it needs; the folder is not changed, and may go.
  explicit Assigner(const std::filesystem::path& folder, const Options& options = {}, const Monitor& monitor = {});
  ~Assigner();

  /// Calls `take` with placements, and themes that have only ids and names: once, or as standard input arrives.
  void assign(const InputOptions& input, const std::function<void(const Study&)>& take,
              const Monitor& monitor = {}) const;
  /// The same with mentions and alerts.
  Study code(const InputOptions& input, const Monitor& monitor = {}) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct Hit {
  Source passage;       // the part that matches best
  float closeness = 0;  // in meaning, from 0 to 1
  bool has_words = false;
  std::optional<std::uint32_t> theme;  // an index, as in `Placement`
};

struct Matches {
  std::vector<Hit> hits;                                                     // one for each record, best first
  std::vector<std::pair<std::optional<std::uint32_t>, std::size_t>> spread;  // hits by theme, most first
  Summary summary;
};

struct SearchResult {
  Study study;
  std::vector<Matches> matches;  // by question
};

/// Finds the texts that mean what `query` does, or hold all its words.
SearchResult search(const std::filesystem::path& folder, std::string_view query, const Options& options = {},
                    const Monitor& monitor = {});

}  // namespace conspect
