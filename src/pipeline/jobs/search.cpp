#include <algorithm>
#include <map>

#include "base/corpus.h"
#include "base/indices.h"
#include "base/parallel.h"
#include "base/vector_math.h"
#include "conspect/error.h"
#include "conspect/project.h"
#include "pipeline/project/workbench.h"
#include "pipeline/question/grouping.h"
#include "pipeline/question/summarizers.h"
#include "summary/coverage.h"
#include "text/display.h"
#include "text/sentences.h"

namespace conspect {

namespace {

// A text means what the query does from this closeness, and this share of the best text's.
constexpr float kLeastCloseness = 0.42F;
constexpr float kLeastShareOfBest = 0.72F;
// Without knowing meanings, an encoder sees likeness wherever words go together.
constexpr float kLeastLexicalCloseness = 0.7F;
constexpr float kWordsBonus = 0.15F;
// The best texts are read again, sentence by sentence, up to so many bytes; and the best sentences by the model itself.
constexpr std::size_t kRereadBytes = 60'000;
constexpr std::size_t kStudentRereadBytes = 4'000'000;
constexpr std::size_t kHitFinalists = 300;
constexpr std::size_t kSummarizedHits = 300;

struct Candidate {
  float closeness = 0;
  bool has_words = false;
  /// Empty until the text is read again.
  Span passage;

  float merit() const { return closeness + (has_words ? kWordsBonus : 0); }
};

class Searcher {
 public:
  Searcher(const Workbench& bench, std::string_view query)
      : material_(bench.material()),
        texts_(bench.texts()),
        query_(encode_units(*material_.encoders.precise, {&query, 1}, bench.monitor)),
        candidates_(texts_.size()) {
    for (const Language& language : texts_.languages().all()) {
      std::vector<Word> words = split_words(query, language);
      if (std::ranges::any_of(words, &Word::is_content))
        std::erase_if(words, [](const Word& word) { return word.is(word::kStop) && !word.is(word::kNegation); });
      for (const Word& word : words) terms_[&language].push_back(word.term);
    }
    scan();
    reread();
  }

  /// The texts that match, the best first. `holders` has, by text, its records that are not set aside.
  std::vector<std::uint32_t> matches(std::span<const std::vector<std::uint32_t>> holders) const {
    float best = 0;
    for (std::size_t text = 0; text < candidates_.size(); ++text)
      best = std::max(best, holders[text].empty() ? 0 : candidates_[text].closeness);
    const float least = material_.encoders.precise->knows_meanings()
                            ? std::max(kLeastCloseness, kLeastShareOfBest * best)
                            : kLeastLexicalCloseness;
    std::vector<std::uint32_t> texts = ranked();
    std::erase_if(
        texts, [&](std::uint32_t text) { return !candidates_[text].has_words && candidates_[text].closeness < least; });
    return texts;
  }

  Hit hit(std::uint32_t record, std::uint32_t text) const {
    const Candidate& candidate = candidates_[text];
    const Span passage = candidate.passage.size() > 0 ? candidate.passage : span_of(texts_[text], texts_[text]);
    return {texts_.source_of(record, passage), std::clamp(candidate.closeness, 0.0F, 1.0F), candidate.has_words};
  }

 private:
  bool has_words(std::string_view text, const Language& language) const {
    const auto terms = terms_.find(&language);
    if (terms == terms_.end()) return false;
    const std::vector<Word> words = split_words(text, language);
    return std::ranges::all_of(terms->second,
                               [&](Term term) { return std::ranges::find(words, term, &Word::term) != words.end(); });
  }

  float closeness(std::span<const float> vector) const {
    return material_.encoders.closeness(dot(vector, query_.row(0)));
  }

  std::vector<std::uint32_t> ranked() const {
    std::vector<float> merits(candidates_.size());
    std::ranges::transform(candidates_, merits.begin(), &Candidate::merit);
    return best_first(merits);
  }

  void scan() {
    Task task(material_.monitor, "Searching", static_cast<double>(texts_.size()));
    parallel_blocks(texts_.size(), 256, [&](std::size_t begin, std::size_t end) {
      const Matrix block =
          material_.vectors->read(std::min(begin, texts_.ordinary()), std::min(end, texts_.ordinary()));
      for (std::size_t text = begin; text < end; ++text)
        candidates_[text] = {text < texts_.ordinary() ? closeness(block.row(text - begin)) : 0,
                             has_words(texts_[text], texts_.languages().of(texts_[text]))};
      task.advance(static_cast<double>(end - begin));
    });
  }

  /// A long text may be about the query in one sentence alone.
  void reread() {
    const Encoders& encoders = material_.encoders;
    const bool is_quick = encoders.has_student() || !encoders.quick->knows_meanings();
    std::vector<Passage> passages;
    std::vector<std::string_view> views;
    std::size_t bytes = 0;
    for (const std::uint32_t text : ranked()) {
      if (bytes > (is_quick ? kStudentRereadBytes : kRereadBytes)) break;
      const std::vector<Span> sentences = split_sentences(texts_[text], texts_.languages().of(texts_[text]));
      bytes += sentences.size() > 1 ? texts_[text].size() : 0;
      for (std::size_t index = 0; index < sentences.size() && sentences.size() > 1; ++index)
        views.push_back(texts_[passages.emplace_back(Passage{text, sentences[index]})]);
    }
    const Matrix vectors = encode_units(*encoders.quick, views, material_.monitor);
    std::map<std::uint32_t, Candidate> best;
    for (std::size_t row = 0; row < passages.size(); ++row) {
      const std::uint32_t text = passages[row].text;
      const Candidate own{closeness(vectors.row(row)),
                          candidates_[text].has_words && has_words(views[row], texts_.languages().of(texts_[text])),
                          passages[row].span};
      if (const auto [entry, is_first] = best.emplace(text, own); !is_first && own.merit() > entry->second.merit())
        entry->second = own;
    }
    for (const auto& [text, own] : best)
      candidates_[text] = {std::max(own.closeness, candidates_[text].closeness), candidates_[text].has_words,
                           own.passage};
    if (encoders.has_student()) check_finalists();
  }

  void check_finalists() {
    std::vector<std::uint32_t> finalists = ranked();
    finalists.resize(std::min(finalists.size(), kHitFinalists));
    std::vector<std::string_view> views;
    views.reserve(finalists.size());
    for (const std::uint32_t text : finalists) {
      const Span passage = candidates_[text].passage;
      views.push_back((passage.size() > 0 ? passage.in(texts_[text]) : texts_[text]));
    }
    const Matrix vectors = encode_units(*material_.encoders.precise, views, material_.monitor);
    for (std::size_t row = 0; row < finalists.size(); ++row)
      candidates_[finalists[row]].closeness = closeness(vectors.row(row));
  }

  const Material& material_;
  const Texts& texts_;
  Matrix query_;
  std::map<const Language*, std::vector<Term>> terms_;
  /// By text.
  std::vector<Candidate> candidates_;
};

Summary summarize_hits(const Workbench& bench, const std::shared_ptr<const Corpus>& corpus,
                       std::vector<Source> passages) {
  std::ranges::sort(passages, {}, [](const Source& source) { return source.field.record; });
  const Units units(corpus, std::move(passages));
  const Texts texts(*units.corpus(), without_progress(bench.monitor), bench.texts().cleaner());
  const std::vector<std::vector<Member>> groups{members_of(texts, indices(units.corpus()->size()))};
  if (groups[0].empty()) return {};
  const Material material{.texts = texts, .encoders = bench.material().encoders, .monitor = bench.monitor};
  Summary summary = CoverageSummarizer().summarize(material, groups, kThemeSummaryWords)[0].summary;
  units.to_records(summary);
  // Another text may hold the same sentence.
  std::erase_if(summary, [&](const Sentence& sentence) {
    return std::ranges::any_of(bench.fitted.hidden,
                               [&](const Source& hidden) { return corpus->text(hidden) == sentence.text; });
  });
  return summary;
}

Matches search_question(OpenProject& open, std::size_t question, std::string_view query) {
  const Analysis& analysis = open.project.study.questions[question];
  const Workbench bench(open, question);
  const Searcher searcher(bench, query);
  std::vector<std::vector<std::uint32_t>> holders(bench.texts().size());
  for (std::uint32_t unit = 0; unit < bench.analysis.placements.size(); ++unit) {
    const auto text = bench.texts().text_of(unit);
    if (text && bench.analysis.placements[unit].status <= Status::unplaced) holders[*text].push_back(unit);
  }
  const std::set<std::uint32_t> hidden = bench.hidden_texts();
  std::vector<Source> quotable;
  Matches matches;
  std::vector<bool> is_hit(analysis.placements.size());
  std::map<std::optional<std::uint32_t>, std::size_t> spread;
  for (const std::uint32_t text : searcher.matches(holders)) {
    for (const std::uint32_t unit : holders[text]) {
      Hit hit = searcher.hit(unit, text);
      if (const std::optional<Units>& units = bench.units()) hit.passage = units->to_record(hit.passage);
      const std::uint32_t record = hit.passage.field.record;
      if (is_hit[record]) continue;
      is_hit[record] = true;
      const Placement& placement = bench.analysis.placements[unit];
      if (placement.status == Status::placed) hit.theme = placement.theme;
      ++spread[hit.theme];
      matches.hits.push_back(hit);
      if (quotable.size() < kSummarizedHits && !hidden.contains(text)) quotable.push_back(hit.passage);
    }
  }
  matches.spread.assign(spread.begin(), spread.end());
  std::ranges::stable_sort(matches.spread, std::greater(), [](const auto& entry) { return entry.second; });
  matches.summary = summarize_hits(bench, analysis.corpus, std::move(quotable));
  return matches;
}

}  // namespace

SearchResult search(const std::filesystem::path& folder, std::string_view query, const Options& options,
                    const Monitor& monitor) {
  const ThreadLimit limit(options.threads);
  const std::string words = printable(trim(query));
  if (words.empty())
    throw InputError("the query is empty; give some words, as in: conspect search DIR \"late delivery\"");
  OpenProject open(folder, /*to_change=*/false, options, monitor);
  SearchResult result;
  for (std::size_t question = 0; question < open.project.fitted.size(); ++question) {
    const bool has_texts = !open.project.fitted[question].model.encoder.name.empty();
    result.matches.push_back(has_texts ? search_question(open, question, words) : Matches());
  }
  result.study = std::move(open.project.study);
  return result;
}

}  // namespace conspect
