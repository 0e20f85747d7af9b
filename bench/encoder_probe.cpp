// Opens the encoder to reference.py and encoder.py. Usage: encoder_probe MODEL fp32|int8 THREADS
//
// Each line of input is a JSON request, and gets a line of JSON in reply:
//   {"tokenize": [TEXT]}   {"ids": [[ID]]}
//   {"encode": [TEXT]}     {"vectors": [[NUMBER]], "seconds": NUMBER, "processor_seconds": NUMBER}
//   {"limit": true}        the tokens a second of the layers' products alone: {"own": NUMBER, "onednn": NUMBER}

#include <oneapi/dnnl/dnnl.h>

#include <chrono>
#include <ctime>
#include <iostream>
#include <nlohmann/json.hpp>

#include "base/parallel.h"
#include "base/random.h"
#include "embed/transformer_encoder.h"

namespace conspect {
namespace {

using Json = nlohmann::json;

template <typename Work>
double seconds_for(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Json tokenize(const TransformerEncoder& encoder, const std::vector<std::string>& texts) {
  std::vector<std::vector<std::uint32_t>> ids(texts.size());
  parallel_for(texts.size(), [&](std::size_t text) {
    for (const Token& token : encoder.tokenize(texts[text])) ids[text].push_back(token.id);
  });
  return {{"ids", ids}};
}

Json encode(const TransformerEncoder& encoder, const std::vector<std::string>& texts) {
  const std::vector<std::string_view> views(texts.begin(), texts.end());
  Task task({}, "", 0);
  Matrix vectors;
  const std::clock_t start = std::clock();
  const double seconds = seconds_for([&] { vectors = encoder.encode(views, task); });
  const double processor_seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  std::vector<std::vector<float>> rows(texts.size());
  for (std::size_t text = 0; text < texts.size(); ++text)
    rows[text].assign(vectors.row(text).begin(), vectors.row(text).end());
  return {{"vectors", rows}, {"seconds", seconds}, {"processor_seconds", processor_seconds}};
}

Matrix random_matrix(std::size_t rows, std::size_t columns) {
  Matrix matrix(rows, columns);
  Random random(1);
  for (float& value : matrix.values()) value = static_cast<float>(random.normal());
  return matrix;
}

/// Repeats the model's widest product on every thread, with its operands ready and in the cache.
Json limit(const TransformerConfig& config, std::optional<ByteKernel> kernel, std::size_t threads) {
  constexpr std::size_t kRepeats = 8;
  const std::size_t inputs = config.width, outputs = config.inner_width;
  const std::size_t products_a_token = config.layers * inputs * (4 * inputs + 2 * outputs);
  const Matrix weights = random_matrix(outputs, inputs);
  const Linear layer(weights, std::vector<float>(outputs), kernel);
  const std::vector<std::int8_t> weight_bytes(outputs * inputs, 3);
  double own = 0, onednn = 0;
  for (const std::size_t rows : {120, 480, 1920}) {
    const Matrix input = random_matrix(rows, inputs);
    const std::vector<std::uint8_t> bytes(rows * inputs, 5);
    std::vector<LinearInput> ready(threads);
    for (LinearInput& each : ready) each.assign(input).bytes();
    std::vector<AlignedVector<float>> floats(threads, AlignedVector<float>(rows * (outputs + 16)));
    std::vector<AlignedVector<std::int32_t>> sums(threads, AlignedVector<std::int32_t>(rows * outputs));
    const auto out = [&](std::size_t thread) {
      return MutableView{floats[thread].data(), rows, outputs, outputs + 16};
    };
    const auto by_onednn = [&](std::size_t thread) {
      if (!kernel) return multiply_transposed(input, weights, out(thread));
      const auto dim = [](std::size_t size) { return static_cast<dnnl_dim_t>(size); };
      const std::int32_t no_offset = 0;
      dnnl_gemm_u8s8s32('N', 'T', 'F', dim(rows), dim(outputs), dim(inputs), 1, bytes.data(), dim(inputs), 0,
                        weight_bytes.data(), dim(inputs), 0, 0, sums[thread].data(), dim(outputs), &no_offset);
    };
    const auto speed = [&](const auto& multiply) {
      const auto repeat = [&](std::size_t thread) {
        for (std::size_t time = 0; time < kRepeats; ++time) multiply(thread);
      };
      const double seconds = seconds_for([&] { parallel_for(threads, repeat); });
      return static_cast<double>(threads * kRepeats * rows * inputs * outputs) / static_cast<double>(products_a_token) /
             seconds;
    };
    for (int round = 0; round < 2; ++round) {
      own = std::max(own, speed([&](std::size_t thread) { layer.multiply(ready[thread], out(thread)); }));
      onednn = std::max(onednn, speed(by_onednn));
    }
  }
  return {{"own", own}, {"onednn", onednn}};
}

void serve(const std::string& name, std::optional<ByteKernel> kernel, std::size_t threads) {
  const ThreadLimit workers(threads);
  SentenceModel model = open_model(name, {});
  const TransformerConfig config = model.config;
  const TransformerEncoder encoder(std::move(model), kernel);
  for (std::string line; std::getline(std::cin, line); std::cout.flush()) {
    const Json request = Json::parse(line);
    if (request.contains("tokenize")) std::cout << tokenize(encoder, request["tokenize"]) << '\n';
    if (request.contains("encode")) std::cout << encode(encoder, request["encode"]) << '\n';
    if (request.contains("limit")) std::cout << limit(config, kernel, threads) << '\n';
  }
}

}  // namespace
}  // namespace conspect

int main(int count, char** words) {
  try {
    if (count != 4) throw std::invalid_argument("usage: encoder_probe MODEL fp32|int8 THREADS");
    const bool bytes = std::string_view(words[2]) == "int8";
    conspect::serve(words[1], bytes ? conspect::fastest_byte_kernel() : std::nullopt, std::stoul(words[3]));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
