// Opens D2CS to d2cs.py, and embeds a corpus once for all settings. Usage: d2cs_probe CORPUS
//
// Each line of input is a JSON request, and gets a line of JSON in reply:
//   {"cluster": SETTINGS}   {"rounds": [{"clusters": [BY RECORD], "strict": NUMBER}], "kept": INDEX, "spared": SHARE}
//   {"recall": TEXTS}       {"recall": the share of the first texts' true neighbours that the shortlist finds}
//   {"vectors": FILE}       {"columns": NUMBER}, having written each record's whole-text vector there as float32
// SETTINGS has any of neighbours, resolution, lambda, rounds, cut, edges, link_by, seed and whole_texts.

#include <fstream>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

#include "base/indices.h"
#include "base/parallel.h"
#include "d2cs/density.h"
#include "d2cs/examiner.h"
#include "d2cs/settings.h"
#include "embed/caching_encoder.h"
#include "judge/embedded_judge.h"
#include "pipeline/models/embedding.h"
#include "pipeline/question/d2cs_run.h"
#include "summary/background.h"
#include "summary/coverage.h"

namespace conspect {
namespace {

using Json = nlohmann::json;

Encoders quick_encoders(const Texts& texts) {
  Encoders encoders = with_cache(open_encoders(texts, {}, {}));
  encoders.precise = encoders.quick;
  return encoders;
}

class Probe {
 public:
  explicit Probe(const char* path) : corpus_(*read_corpus({.paths = {path}, .text = {"text"}})) {}

  Json cluster(const Json& settings) {
    Options options{.seed = settings.value("seed", 0U)};
    D2csOptions& own = options.d2cs;
    own.neighbours = settings.value("neighbours", own.neighbours);
    own.resolution = settings.value("resolution", own.resolution);
    own.lambda = settings.value("lambda", own.lambda);
    own.rounds = settings.value("rounds", own.rounds);
    own.edges = settings.value("edges", "");
    own.link_by = settings.value("link_by", own.link_by);
    const std::size_t count = count_neighbours(own, texts_.ordinary());
    const Search& search = find(settings.value("cut", own.rare_share), settings.value("whole_texts", false), count);
    const Priors priors = read_priors(texts_, own, {});
    const Material material{texts_, encoders_, &vectors_, &background_};
    const CoverageSummarizer summarizer;
    const EmbeddedJudge judge(*encoders_.quick, vectors_, {});
    D2csResult result;
    cluster_with_feedback(
        {search.neighbours, count, priors}, {vectors_, choose_resolution(own, texts_.ordinary()), 0, {}},
        Examiner{material, summarizer, judge, nullptr, {}, vectors_, priors, options}, options, result);
    Json rounds = Json::array();
    for (const D2csRound& round : result.rounds)
      rounds.push_back({{"clusters", round.cluster_of}, {"strict", round.success.strict().value_or(0)}});
    return {{"rounds", rounds}, {"kept", result.kept_round}, {"spared", search.spared}};
  }

  Json recall(std::size_t texts) {
    const D2csOptions usual;
    const std::size_t count = count_neighbours(usual, texts_.ordinary());
    const Search& search = find(usual.rare_share, false, count);
    const NearestTexts truth = exact_energy_neighbours(search.bags, texts, count, {});
    double found = 0;
    double all = 0;
    for (std::size_t text = 0; text < truth.size(); ++text) {
      for (const Near& near : truth[text]) {
        found += static_cast<double>(std::ranges::count(search.neighbours[text], near.index, &Near::index));
        ++all;
      }
    }
    return {{"recall", found / all}};
  }

  Json write_vectors(const std::string& path) const {
    std::ofstream file(path, std::ios::binary);
    for (std::size_t record = 0; record < corpus_.size(); ++record) {
      const std::size_t text = texts_.text_of(record).value_or(UINT32_MAX);
      const Matrix vector = text < vectors_.rows() ? vectors_.read(text, text + 1) : Matrix(1, vectors_.columns());
      file << bytes_of(vector.values());
    }
    return {{"columns", vectors_.columns()}};
  }

 private:
  struct Search {
    Bags bags;
    double spared;
    NearestTexts neighbours;
  };

  const Search& find(double cut, bool whole_texts, std::size_t count) {
    const std::tuple key(cut, whole_texts, count);
    if (const auto known = searches_.find(key); known != searches_.end()) return known->second;
    Bags bags = whole_texts ? Bags::of_one(vectors_, {}) : Bags(sentence_vectors_, sentences_.starts, {});
    const auto spared = static_cast<double>(filter_by_density(bags, cut, cut, {}));
    return searches_
        .emplace(key, Search{bags, spared / static_cast<double>(bags.size()), energy_neighbours(bags, count, {})})
        .first->second;
  }

  Corpus corpus_;
  Texts texts_{corpus_};
  Encoders encoders_ = quick_encoders(texts_);
  VectorFile vectors_ = encode_to_file(*encoders_.quick, texts_.all().first(texts_.ordinary()), {});
  Background background_{texts_, vectors_, {}};
  Condensed condensed_{{texts_, encoders_, &vectors_}, D2csOptions().long_text_words, nullptr};
  SentenceList sentences_{condensed_.texts(), texts_.languages(), {}};
  VectorFile sentence_vectors_ = encode_to_file(*encoders_.quick, sentences_.all, {});
  std::map<std::tuple<double, bool, std::size_t>, Search> searches_;
};

}  // namespace
}  // namespace conspect

int main(int count, char** words) try {
  if (count != 2) throw std::invalid_argument("usage: d2cs_probe CORPUS");
  const conspect::ThreadLimit limit(0);
  conspect::Probe probe(words[1]);
  for (std::string line; std::getline(std::cin, line);) {
    const auto request = nlohmann::json::parse(line);
    std::cout << (request.contains("cluster")  ? probe.cluster(request["cluster"])
                  : request.contains("recall") ? probe.recall(request["recall"])
                                               : probe.write_vectors(request.at("vectors")))
              << std::endl;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
