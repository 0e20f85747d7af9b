#include "support/corpus.h"

#include "base/hash.h"

namespace conspect::test {

Corpus corpus_of(const std::vector<std::string>& texts) {
  Corpus corpus{.name = "texts"};
  corpus.text_columns.push_back(corpus.table.add_column("text"));
  for (const std::string_view text : texts) {
    corpus.table.add_row({&text, 1});
    corpus.ids.push_back("r" + std::to_string(corpus.ids.size()));
    corpus.keys.push_back(hash_bytes(corpus.ids.back()));
  }
  return corpus;
}

Options lexical_options() {
  return {.embedding = {.model = "lexical"}};
}

}  // namespace conspect::test
