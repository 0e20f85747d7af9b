#include "text/texts.h"

#include <algorithm>
#include <tuple>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/task.h"

namespace conspect {

namespace {

constexpr std::size_t kBlockRecords = 512;

}  // namespace

Texts::Texts(const Corpus& corpus, const Monitor& monitor, std::shared_ptr<const Cleaner> cleaner)
    : corpus_(corpus),
      cleaner_(cleaner ? std::move(cleaner) : std::make_shared<const Cleaner>(corpus)),
      arenas_((corpus.size() + kBlockRecords - 1) / kBlockRecords),
      answers_(corpus.size(), Answer::kBlank),
      text_by_record_(corpus.size(), kSetAside) {
  Task task(monitor, "Cleaning", static_cast<double>(corpus.size()));
  std::vector<std::string_view> cleaned(corpus.size());
  parallel_blocks(corpus.size(), kBlockRecords, [&](std::size_t begin, std::size_t end) {
    std::string& arena = arenas_[begin / kBlockRecords];
    std::vector<std::tuple<std::size_t, std::size_t, std::size_t>> changed;  // record, offset, size
    for (auto record = static_cast<std::uint32_t>(begin); record < end; ++record) {
      check_cancelled(monitor);
      const auto is_blank = [&](std::size_t column) { return trim(corpus.table.cell(record, column)).empty(); };
      if (corpus.is_left_out(record)) answers_[record] = Answer::kLeftOut;
      if (corpus.is_left_out(record) || std::ranges::all_of(corpus.text_columns, is_blank)) continue;
      cleaned[record] = trim(first_cell(record));
      const CleanText text = cleaner_->clean(corpus, record);
      answers_[record] = classify_answer(text.text(), languages());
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

std::vector<Source> Texts::sources_of(std::uint32_t record, std::span<const Span> spans) const {
  const std::string_view uncleaned = trim(first_cell(record));
  std::optional<CleanText> cleaned;
  if (uncleaned != texts_[text_by_record_[record]]) cleaned = cleaner_->clean(corpus_, record);
  std::vector<Source> sources;
  sources.reserve(spans.size());
  for (const Span span : spans)
    sources.push_back(
        locate(corpus_, record, cleaned ? cleaned->to_raw(span) : span_of(span.in(uncleaned), first_cell(record))));
  return sources;
}

}  // namespace conspect
