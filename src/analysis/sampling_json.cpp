#include "analysis/sampling_json.h"

#include <nlohmann/json.hpp>

namespace conspect {

using Json = nlohmann::ordered_json;

std::string sampling_to_json(const Sampling& sampling, bool with_projection) {
  Json json{{"inverter", sampling.inverter},
            {"encoder", sampling.encoder},
            {"components", sampling.components},
            {"reconstructions", Json::array()}};
  for (const Reconstruction& each : sampling.reconstructions) {
    json["reconstructions"].push_back({{"text", each.text},
                                       {"kind", "reconstructed"},
                                       {"cosine", each.cosine},
                                       {"nearest_text_cosine", each.nearest_text_cosine},
                                       {"encoder_passes", each.encoder_passes}});
  }
  if (with_projection) {
    const auto& [texts, samples, reconstructions, explained] = sampling.projection;
    json["projection"] = {
        {"texts", texts}, {"samples", samples}, {"reconstructions", reconstructions}, {"explained", explained}};
  }
  return json.dump();
}

Sampling sampling_from_json(std::string_view json) {
  const Json root = Json::parse(json);
  Sampling sampling{root.at("inverter"), root.at("encoder"), root.at("components")};
  for (const Json& each : root.at("reconstructions")) {
    sampling.reconstructions.push_back(
        {each.at("text"), each.at("cosine"), each.at("nearest_text_cosine"), each.at("encoder_passes")});
  }
  const Json& projection = root.at("projection");
  projection.at("texts").get_to(sampling.projection.texts);
  projection.at("samples").get_to(sampling.projection.samples);
  projection.at("reconstructions").get_to(sampling.projection.reconstructions);
  projection.at("explained").get_to(sampling.projection.explained);
  return sampling;
}

}  // namespace conspect
