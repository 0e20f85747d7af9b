#include "pipeline/question/records.h"

#include "base/hash.h"

namespace conspect {

namespace {

Status status_of(Answer answer) {
  switch (answer) {
    case Answer::kBlank:
      return Status::blank;
    case Answer::kNoWords:
      return Status::no_words;
    case Answer::kNotApplicable:
      return Status::not_applicable;
    case Answer::kDontKnow:
      return Status::dont_know;
    case Answer::kLeftOut:
      return Status::left_out;
    default:
      return Status::unplaced;
  }
}

}  // namespace

std::vector<Placement> unplaced_records(const Texts& texts) {
  std::vector<Placement> placements(texts.corpus().size());
  for (std::size_t record = 0; record < placements.size(); ++record)
    placements[record].status = status_of(texts.answer_of(record));
  return placements;
}

std::vector<std::uint64_t> hash_records(const Texts& texts) {
  std::vector<std::uint64_t> hashes(texts.corpus().size());
  for (std::size_t record = 0; record < hashes.size(); ++record) {
    if (const auto text = texts.text_of(record)) hashes[record] = hash_bytes(texts[*text]);
  }
  return hashes;
}

std::vector<std::uint64_t> hash_texts(const Texts& texts) {
  std::vector<std::uint64_t> hashes(texts.ordinary());
  for (std::size_t text = 0; text < hashes.size(); ++text) hashes[text] = hash_bytes(texts[text]);
  return hashes;
}

}  // namespace conspect
