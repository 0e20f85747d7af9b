// Each vector kernel against plain arithmetic in doubles, on every instruction set that this processor has.

#include "neural/kernels.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "neural/attention.h"
#include "neural/linear.h"
#include "support/vectors.h"

namespace conspect {
namespace {

class Kernels : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

INSTANTIATE_TEST_SUITE_P(Targets, Kernels, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

std::size_t any_size(std::size_t most) {
  return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, most + 1));
}

Matrix any_matrix(std::size_t rows, std::size_t columns, float scale = 1) {
  Matrix matrix = test::random_matrix(rows, columns, *rc::gen::arbitrary<std::uint64_t>());
  for (float& value : matrix.values()) value *= scale;
  return matrix;
}

double plain_dot(std::span<const float> a, std::span<const float> b) {
  double sum = 0;
  for (std::size_t at = 0; at < a.size(); ++at) sum += static_cast<double>(a[at]) * b[at];
  return sum;
}

/// The largest difference from `expected(row, column)`; infinite if there is a NaN.
template <typename Expected>
double error_of(MatrixView actual, Expected expected) {
  double largest = 0;
  for (std::size_t row = 0; row < actual.rows; ++row) {
    for (std::size_t column = 0; column < actual.columns; ++column) {
      const double error = std::abs(actual.row(row)[column] - expected(row, column));
      largest = std::isnan(error) ? INFINITY : std::max(largest, error);
    }
  }
  return largest;
}

/// A layer's output. It is written between two columns, which must stay as they were.
Matrix apply(const Linear& layer, MatrixView rows, std::size_t outputs) {
  constexpr float kGuard = 77;
  Matrix wide(rows.rows, outputs + 2), out(rows.rows, outputs);
  std::ranges::fill(wide.values(), kGuard);
  LinearInput input;
  layer.multiply(input.assign(rows), wide.view().column_range(1, outputs + 1));
  for (std::size_t row = 0; row < rows.rows; ++row) {
    EXPECT_TRUE(wide.row(row).front() == kGuard && wide.row(row).back() == kGuard);
    std::ranges::copy(wide.row(row).subspan(1, outputs), out.row(row).begin());
  }
  return out;
}

std::vector<ByteKernel> byte_kernels() {
  std::vector<ByteKernel> kernels{ByteKernel::kLibrary, ByteKernel::kShortSums, ByteKernel::kDots};
  std::erase_if(kernels, std::not_fn(can_run));
  return kernels;
}

/// The error of a product of bytes against the same product of the rounded values, which have no sum to overflow.
double byte_product_error(const Matrix& input, const Matrix& weights, const Matrix& bias, ByteKernel kernel) {
  const ByteWeights steps(weights, bias.row(0), kernel);
  Matrix rounded_input = input, rounded_weights = weights;
  std::vector<std::uint8_t> bytes(input.columns());
  for (std::size_t row = 0; row < input.rows(); ++row) {
    const ByteScale scale = quantize(input.row(row), bytes.data());
    std::ranges::transform(bytes, rounded_input.row(row).begin(),
                           [&](float byte) { return scale.step * (byte - 128) + scale.middle; });
  }
  for (std::size_t output = 0; output < weights.rows(); ++output) {
    const float step = steps.step(output);
    for (float& weight : rounded_weights.row(output)) weight = step * std::nearbyint(weight * (1 / step));
  }
  return error_of(apply(Linear(weights, bias.row(0), kernel), input, weights.rows()), [&](auto row, auto output) {
    return plain_dot(rounded_input.row(row), rounded_weights.row(output)) + bias.row(0)[output];
  });
}

TEST_P(Kernels, GeluIsTheExactForm) {
  Matrix input(1, 4003);
  for (std::size_t at = 0; at < input.columns(); ++at) input.row(0)[at] = static_cast<float>(at) / 100 - 20;
  input.row(0)[0] = -1e30F;
  Matrix output = input;
  apply_gelu(output.view());
  const auto exact = [&](auto /*row*/, auto at) {
    const double x = input.row(0)[at];
    return x * std::erfc(-x / std::sqrt(2.0)) / 2;
  };
  EXPECT_LT(error_of(output, exact), 2e-6);
}

TEST_P(Kernels, NormStandardisesTheSum) {
  EXPECT_TRUE(rc::check([] {
    const std::size_t size = any_size(70) + 2;
    const Matrix input = any_matrix(1, size), addend = any_matrix(1, size), settings = any_matrix(2, size);
    Matrix output = input;
    add_and_norm(output.view(), addend, {settings.row(0), settings.row(1), 0.01F});
    double mean = 0, square = 0;
    const auto sum = [&](std::size_t at) { return static_cast<double>(input.row(0)[at]) + addend.row(0)[at]; };
    for (std::size_t at = 0; at < size; ++at) {
      mean += sum(at) / static_cast<double>(size);
      square += sum(at) * sum(at) / static_cast<double>(size);
    }
    const auto plain = [&](auto /*row*/, auto at) {
      return (sum(at) - mean) / std::sqrt(square - mean * mean + 0.01) * settings.row(0)[at] + settings.row(1)[at];
    };
    RC_ASSERT(error_of(output, plain) < 1e-5);
  }));
}

TEST_P(Kernels, QuantizingUsesEveryByteAndErrsByHalfAStep) {
  EXPECT_TRUE(rc::check([] {
    const Matrix row = any_matrix(1, any_size(100) + 1);
    const auto [low, high] = std::ranges::minmax(row.row(0));
    RC_ASSERT(range_of(row.row(0)).low == low && range_of(row.row(0)).high == high);
    std::vector<std::uint8_t> bytes(row.columns());
    const ByteScale scale = quantize(row.row(0), bytes.data());
    RC_ASSERT(std::ranges::min(bytes) == 0 && std::ranges::max(bytes) == 255);
    const auto restored = [&](auto /*row*/, auto at) { return scale.step * (bytes[at] - 128.0) + scale.middle; };
    RC_ASSERT(error_of(row, restored) < scale.step / 2 + 1e-6);
  }));
}

TEST_P(Kernels, AConstantRowSurvivesQuantizing) {
  const std::vector<float> row(37, 2.5F);
  std::vector<std::uint8_t> bytes(row.size());
  const ByteScale scale = quantize(row, bytes.data());
  for (const float byte : bytes) EXPECT_FLOAT_EQ(scale.step * (byte - 128) + scale.middle, 2.5F);
}

TEST_P(Kernels, FloatProductIsThePlainOne) {
  EXPECT_TRUE(rc::check([] {
    const bool deep = any_size(10) == 1;  // several slices
    const Matrix input = any_matrix(any_size(14), any_size(deep ? 900 : 40));
    const Matrix weights = any_matrix(any_size(140), input.columns(), 0.1F), bias = any_matrix(1, weights.rows());
    const auto plain = [&](auto row, auto at) { return plain_dot(input.row(row), weights.row(at)) + bias.row(0)[at]; };
    RC_ASSERT(error_of(apply(Linear(weights, bias.row(0), std::nullopt), input, weights.rows()), plain) < 2e-5);
  }));
}

TEST_P(Kernels, ByteProductsAreThePlainOneOfTheRoundedValues) {
  if (byte_kernels().empty()) GTEST_SKIP() << "this processor multiplies no bytes";
  EXPECT_TRUE(rc::check([] {
    const Matrix input = any_matrix(any_size(14), any_size(100));
    const Matrix weights = any_matrix(any_size(140), input.columns(), 0.1F), bias = any_matrix(1, weights.rows());
    RC_ASSERT(byte_product_error(input, weights, bias, *rc::gen::elementOf(byte_kernels())) < 1e-5);
  }));
}

TEST_P(Kernels, ByteProductsDoNotSaturate) {
  if (byte_kernels().empty()) GTEST_SKIP() << "this processor multiplies no bytes";
  // Nearly every byte is 255, or else 0, and meets the largest weights: all, in pairs or alone, of either sign.
  constexpr std::size_t kDepth = 1536;
  Matrix input(2, kDepth), weights(8, kDepth);
  std::ranges::fill(input.row(0).subspan(1), 1.0F);
  std::ranges::fill(input.row(1).subspan(1), -1.0F);
  for (std::size_t at = 0; at < kDepth; ++at) {
    const std::array<bool, 4> is_set{true, at % 32 / 2 == 3, at % 32 == 5, at % 4 < 2};
    for (std::size_t row = 0; row < 8; ++row)
      weights.row(row)[at] = is_set[row / 2] ? (row % 2 == 0 ? 0.001F : -0.001F) : 0;
  }
  for (const ByteKernel kernel : byte_kernels())
    EXPECT_LT(byte_product_error(input, weights, Matrix(1, 8), kernel), 1e-5);
}

TEST_P(Kernels, ARowsProductDoesNotDependOnTheOthers) {
  const Matrix input = test::random_matrix(23, 400, 1), weights = test::random_matrix(70, 400, 2);
  std::vector<std::optional<ByteKernel>> kernels{std::nullopt};
  std::ranges::copy(byte_kernels(), std::back_inserter(kernels));
  for (const auto kernel : kernels) {
    const Linear layer(weights, std::vector<float>(70, 0.5F), kernel);
    const Matrix together = apply(layer, input, 70);
    for (std::size_t row = 0; row < input.rows(); ++row) {
      EXPECT_TRUE(std::ranges::equal(apply(layer, input.view().row_range(row, row + 1), 70).row(0), together.row(row)));
    }
  }
}

Matrix plain_attention(const Matrix& queries, const Matrix& keys, const Matrix& values, std::span<const float> bias) {
  Matrix out(queries.rows(), queries.columns());
  std::vector<double> weights(keys.rows());
  for (std::size_t query = 0; query < queries.rows(); ++query) {
    for (std::size_t key = 0; key < keys.rows(); ++key) {
      const double score =
          plain_dot(queries.row(query), keys.row(key)) / std::sqrt(static_cast<double>(keys.columns()));
      weights[key] = std::exp(score + (bias.empty() ? 0 : bias[bias.size() / 2 + key - query]));
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (std::size_t key = 0; key < keys.rows(); ++key) {
      const float* value = values.row(key).data();
      for (float& sum : out.row(query)) sum += static_cast<float>(weights[key] / total * *value++);
    }
  }
  return out;
}

TEST_P(Kernels, AttentionIsThePlainOne) {
  EXPECT_TRUE(rc::check([] {
    const std::size_t tokens = any_size(52), width = any_size(40);
    const float sharpness = *rc::gen::element(1.0F, 40.0F);  // the latter's exponentials would overflow a float
    const Matrix queries = any_matrix(tokens, width, sharpness);
    const Matrix keys = any_matrix(tokens, width), values = any_matrix(tokens, width);
    const Matrix bias = any_matrix(1, *rc::gen::element<std::size_t>(0, 2 * tokens - 1, 2 * tokens + 5));
    const Matrix plain = plain_attention(queries, keys, values, bias.row(0));
    Matrix in_place = queries;
    attend(in_place, keys, values, bias.row(0), in_place.view());
    RC_ASSERT(error_of(in_place, [&](auto row, auto at) { return plain.row(row)[at]; }) < 5e-6 * sharpness);
  }));
}

TEST(ByteKernel, TheFastestCanRun) {
  const std::optional<ByteKernel> fastest = fastest_byte_kernel();
  EXPECT_EQ(fastest && can_run(*fastest), !byte_kernels().empty());
}

}  // namespace
}  // namespace conspect
