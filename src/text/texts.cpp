#include "text/texts.h"

#include <algorithm>
#include <tuple>

#include "base/hash.h"
#include "base/indices.h"
#include "base/parallel.h"
#include "base/task.h"

namespace conspect {

namespace {

constexpr std::size_t kBlockRecords = 512;
constexpr std::size_t kSampleTexts = 20'000;
constexpr std::size_t kSampleBytes = 2000;

}  // namespace

Texts::Texts(const Corpus& corpus, std::size_t column, const Monitor& monitor)
    : corpus_(corpus),
      column_(static_cast<std::uint32_t>(column)),
      arenas_((corpus.size() + kBlockRecords - 1) / kBlockRecords),
      answers_(corpus.size(), Answer::kBlank),
      text_by_record_(corpus.size(), kSetAside) {
  Task task(monitor, "Cleaning", static_cast<double>(corpus.size()));
  learn_corpus();
  std::vector<std::string_view> cleaned(corpus.size());
  parallel_blocks(corpus.size(), kBlockRecords, [&](std::size_t begin, std::size_t end) {
    std::string& arena = arenas_[begin / kBlockRecords];
    std::vector<std::tuple<std::size_t, std::size_t, std::size_t>> changed;  // record, offset, size
    for (auto record = static_cast<std::uint32_t>(begin); record < end; ++record) {
      check_cancelled(monitor);
      cleaned[record] = trim(raw(record));
      if (cleaned[record].empty()) continue;
      const CleanText text = clean(record);
      answers_[record] = classify_answer(text.text(), *languages_);
      if (text.text() == cleaned[record]) continue;
      changed.emplace_back(record, arena.size(), text.text().size());
      arena += text.text();
    }
    arena.shrink_to_fit();
    for (const auto& [record, offset, size] : changed) cleaned[record] = std::string_view(arena).substr(offset, size);
    task.advance(static_cast<double>(end - begin));
  });
  number(cleaned);
}

void Texts::learn_corpus() {
  std::vector<std::pair<std::uint64_t, std::string_view>> distinct;
  for (std::uint32_t record = 0; record < corpus_.size(); ++record) {
    const std::string_view text = trim(raw(record));
    if (!text.empty()) distinct.emplace_back(hash_bytes(text), text);
  }
  sort_unique(distinct);
  distinct.resize(std::min(distinct.size(), kSampleTexts));
  std::vector<std::string_view> sample;
  sample.reserve(distinct.size());
  for (const auto& [hash, text] : distinct) sample.push_back(text);

  std::vector<std::string> starts(std::min(sample.size(), kSampleTexts / 5));
  parallel_for(starts.size(), [&](std::size_t index) {
    const std::string_view start = sample[index].substr(0, kSampleBytes);
    starts[index] = CleanText(start, {span_of(start, start)}).text();
  });
  languages_ = std::make_unique<Languages>(std::vector<std::string_view>(starts.begin(), starts.end()));
  filter_ = std::make_unique<MessageFilter>(sample, *languages_);
}

void Texts::number(const std::vector<std::string_view>& cleaned) {
  struct Entry {
    bool says_nothing;
    std::uint64_t hash;
    std::uint32_t record;
  };
  std::vector<Entry> entries;
  for (std::uint32_t record = 0; record < corpus_.size(); ++record) {
    if (answers_[record] != Answer::kOrdinary && answers_[record] != Answer::kNothing) continue;
    entries.push_back({answers_[record] == Answer::kNothing, hash_bytes(cleaned[record]), record});
  }
  std::ranges::sort(entries, [&](const Entry& a, const Entry& b) {
    return std::tie(a.says_nothing, a.hash, cleaned[a.record], corpus_.keys[a.record]) <
           std::tie(b.says_nothing, b.hash, cleaned[b.record], corpus_.keys[b.record]);
  });
  for (const Entry& entry : entries) {
    if (texts_.empty() || texts_.back() != cleaned[entry.record]) {
      members_.push_back({static_cast<std::uint32_t>(texts_.size()), 0, entry.record});
      texts_.push_back(cleaned[entry.record]);
      ordinary_ += entry.says_nothing ? 0 : 1;
    }
    ++members_.back().weight;
    text_by_record_[entry.record] = members_.back().text;
  }
}

std::optional<std::uint32_t> Texts::text_of(std::size_t record) const {
  return text_by_record_[record] == kSetAside ? std::nullopt : std::optional(text_by_record_[record]);
}

Span Texts::to_raw(std::uint32_t record, Span span) const {
  const std::string_view uncleaned = trim(raw(record));
  if (uncleaned != texts_[text_by_record_[record]]) return clean(record).to_raw(span);
  return span_of(span.in(uncleaned), raw(record));
}

CleanText Texts::clean(std::uint32_t record) const {
  return {raw(record), filter_->own_words(raw(record))};
}

}  // namespace conspect
