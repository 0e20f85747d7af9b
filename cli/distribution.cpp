#include "distribution.h"

#include <fmt/core.h>

#include "analysis/labels.h"
#include "output.h"
#include "pipeline/jobs/distribution.h"
#include "print_json.h"
#include "report/reconstructed.h"
#include "text/display.h"

namespace conspect::cli {

namespace {

void print_reconstructions(std::span<const Reconstruction> reconstructions, Format format) {
  if (format == Format::kText) {
    for (const Reconstruction& each : reconstructions) {
      print("{}: {}  [cosine {:.3f}]\n", kReconstructedLabel, printable(each.text), each.cosine);
    }
    return;
  }
  Json all = Json::array();
  for (const Reconstruction& each : reconstructions) {
    all.push_back({{"text", each.text}, {"kind", name_of(SentenceKind::reconstructed)}, {"cosine", each.cosine}});
  }
  if (format == Format::kJson) return print_json(all, format);
  for (const Json& each : all) print_json(each, format);
}

DistributionFacts write_file(const Arguments& arguments, const Monitor& monitor) {
  const std::vector<std::filesystem::path>& paths = arguments.input.paths;
  if (arguments.command == Command::kMergeDistributions) return merge_distributions(paths, arguments.output, monitor);
  if (arguments.command == Command::kSampleDistribution)
    return sample_distribution(paths[0], arguments.options, arguments.output);
  return fit_distribution(*read_corpus(arguments.input, monitor), arguments.options, arguments.output, monitor);
}

}  // namespace

void handle_distribution(const Arguments& arguments, Console& console) {
  if (arguments.output.empty()) {
    const auto found = reconstruct_distribution(arguments.input.paths[0], arguments.options, console.monitor());
    console.clear();
    return print_reconstructions(found, arguments.format);
  }
  const DistributionFacts facts = write_file(arguments, console.monitor());
  console.clear();
  if (arguments.format != Format::kText) {
    return print_json({{"texts", facts.texts}, {"encoder", facts.encoder}, {"dimensions", facts.dimensions}},
                      arguments.format);
  }
  const bool has_samples = arguments.command == Command::kSampleDistribution;
  print("{} distribution of {} ({}, {}) in {}\n",
        has_samples ? counted(arguments.options.summary.vec2summ.samples, "sample") + " from the" : "The",
        counted(facts.texts, "text"), printable(facts.encoder), counted(facts.dimensions, "dimension"),
        printable(arguments.output.string()));
}

}  // namespace conspect::cli
