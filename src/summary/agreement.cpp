#include "summary/agreement.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "base/parallel.h"
#include "base/vector_math.h"

namespace conspect {

namespace {

// Nothing below this closeness agrees. Above it, the same tone and the same words each add a little.
constexpr float kLeastCloseness = 0.62F;
constexpr float kSameTone = 0.06F;
constexpr float kOtherTone = -0.03F;
constexpr float kSameWords = 0.04F;
constexpr float kAgreement = 0.765F;
constexpr std::size_t kFewTerms = 2;
constexpr float kSynonyms = 0.92F;
// A student's cosine must be this much higher to stand unchecked.
constexpr float kStudentDoubt = 0.08F;
// One that is this much too low is still worth a check.
constexpr float kStudentHope = 0.06F;
// Matches are checked in rounds that each double their number, for as long as one comes this near to agreeing.
constexpr std::size_t kFirstChecked = 3;
constexpr std::size_t kMostChecked = 24;
constexpr float kNearMiss = 0.03F;
constexpr std::size_t kBlockMembers = 256;

}  // namespace

bool says_the_same(const Stance& quote, const Stance& other, float cosine, const Encoders& encoders) {
  const float closeness = encoders.closeness(cosine);
  if (closeness < kLeastCloseness || contradict(quote, other)) return false;
  const float shared = std::min(share_of_terms(quote, other), share_of_terms(other, quote));
  // Lexical vectors are close for any two sentences on a subject.
  if (!encoders.precise->knows_meanings() && shared < 0.6F) return false;
  // A word or two give a vector little to go by: to some models, any two such answers are close.
  if (std::min(quote.terms.size(), other.terms.size()) <= kFewTerms && shared == 0 && closeness < kSynonyms)
    return false;
  const float tone = quote.tone() != other.tone() ? kOtherTone : quote.tone() != 0 ? kSameTone : 0;
  return closeness + tone + kSameWords * shared >= kAgreement;
}

Agreement::Agreement(const Pool& pool, std::vector<Statement> chosen)
    : material_(pool.material),
      members_(pool.members),
      searched_members_(pool.complete_members),
      quotes_(std::move(chosen)),
      quick_(quick_vectors(material_, quotes_)),
      precise_(quick_) {
  if (material_.encoders.has_student()) {
    std::vector<std::string_view> texts;
    for (const Statement& quote : quotes_) texts.push_back(pool.text(quote));
    precise_ = encode_units(*material_.encoders.precise, texts, material_.monitor);
  }
  const auto end = std::ranges::lower_bound(pool.sentences, searched_members_, {}, &Statement::member);
  matches_ = search({pool.sentences.begin(), end}, pool.vectors);
}

std::vector<Agreement::Match> Agreement::search(std::span<const Statement> sentences, const Matrix& vectors) const {
  const Encoders& encoders = material_.encoders;
  const float range = encoders.has_student() ? 1 - encoders.unrelated_cosine : 0;
  std::vector<Match> matches;
  std::vector<float> cosines(quotes_.size());
  for (std::size_t row = 0; row < sentences.size(); ++row) {
    dot_each(quick_, vectors.row(row), cosines);
    std::optional<Statement> read;
    for (std::uint32_t quote = 0; quote < quotes_.size(); ++quote) {
      if (sentences[row].member == quotes_[quote].member || encoders.closeness(cosines[quote]) < kLeastCloseness)
        continue;
      if (!read) read_words(read.emplace(sentences[row]), material_.texts);
      const auto agrees_at = [&](float cosine) {
        return says_the_same(quotes_[quote].stance, read->stance, cosine, encoders);
      };
      if (agrees_at(cosines[quote] + range * kStudentHope)) {
        matches.push_back({quote, read->member, read->passage.span, cosines[quote],
                           agrees_at(cosines[quote] - range * kStudentDoubt)});
      }
    }
  }
  return matches;
}

void Agreement::search_rest(Task& task) {
  const std::size_t rest = quotes_.empty() ? 0 : members_.size() - searched_members_;
  std::vector<std::vector<Match>> found((rest + kBlockMembers - 1) / kBlockMembers);
  parallel_blocks(rest, kBlockMembers, [&](std::size_t begin, std::size_t end) {
    const std::vector<Statement> sentences =
        find_sentences(material_, members_, searched_members_ + begin, searched_members_ + end);
    constexpr std::size_t kBlockSentences = 4096;
    for (std::size_t at = 0; at < sentences.size(); at += kBlockSentences) {
      const auto block = std::span(sentences).subspan(at, std::min(kBlockSentences, sentences.size() - at));
      std::ranges::move(search(block, quick_vectors(material_, block)),
                        std::back_inserter(found[begin / kBlockMembers]));
    }
    task.advance(static_cast<double>(end - begin));
  });
  for (const std::vector<Match>& block : found) matches_.insert(matches_.end(), block.begin(), block.end());
  task.advance(static_cast<double>(members_.size() - rest));
  searched_members_ = members_.size();
}

bool Agreement::check(std::span<Match> matches) const {
  const Encoders& encoders = material_.encoders;
  std::vector<std::string_view> texts;
  for (const Match& match : matches) texts.push_back(match.span.in(material_.texts[members_[match.member].text]));
  const Matrix vectors = encode_units(*encoders.precise, texts, material_.monitor);
  bool is_promising = false;
  for (std::size_t rank = 0; rank < matches.size(); ++rank) {
    Match& match = matches[rank];
    const std::uint32_t text = members_[match.member].text;
    Statement other{.passage = {text, match.span}, .language = &material_.texts.languages().of(material_.texts[text])};
    read_words(other, material_.texts);
    const Stance& quote = quotes_[match.quote].stance;
    const float cosine = dot(precise_.row(match.quote), vectors.row(rank));
    match.agrees = says_the_same(quote, other.stance, cosine, encoders);
    is_promising = is_promising ||
                   says_the_same(quote, other.stance, cosine + kNearMiss * (1 - encoders.unrelated_cosine), encoders);
  }
  return is_promising;
}

void Agreement::keep_sure(std::vector<Match>& matches) const {
  std::size_t checked = 0;
  for (bool goes_on = true; goes_on && checked < std::min(matches.size(), kMostChecked);) {
    const std::size_t begin = std::exchange(checked, std::min(std::max(2 * checked, kFirstChecked), matches.size()));
    goes_on = check(std::span(matches).subspan(begin, checked - begin));
  }
  const auto late = std::span(matches).first(checked).subspan(checked / 2);
  if (checked < kMostChecked || std::ranges::count(late, false, &Match::agrees) > 2) matches.resize(checked);
}

std::vector<std::vector<std::uint32_t>> Agreement::conclude() const {
  std::vector<std::vector<Match>> by_quote(quotes_.size());
  for (const Match& match : matches_) by_quote[match.quote].push_back(match);
  std::vector<std::vector<std::uint32_t>> agreeing;
  for (std::vector<Match>& matches : by_quote) {
    std::ranges::stable_sort(matches, std::greater(), &Match::cosine);
    if (material_.encoders.has_student()) keep_sure(matches);
    std::vector<std::uint32_t> members{quotes_[agreeing.size()].member};
    std::unordered_set<std::uint32_t> counted;
    for (const Match& match : matches) {
      if (match.agrees && counted.insert(match.member).second) members.push_back(match.member);
    }
    agreeing.push_back(std::move(members));
  }
  return agreeing;
}

}  // namespace conspect
