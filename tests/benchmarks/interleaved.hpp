// Compares contenders on a machine whose speed drifts: they take turns, and medians are reported.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace weft::bench {

/// Runs once, and returns what it measured: a time or a rate.
using Contender = std::function<double()>;

inline double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return (samples.at((samples.size() - 1) / 2) + samples.at(samples.size() / 2)) / 2;
}

/// Each contender's median over `rounds` turns.
inline std::vector<double> interleaved_medians(const std::vector<Contender>& contenders,
                                               int rounds) {
  std::vector<std::vector<double>> samples(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t at = 0; at < contenders.size(); ++at) samples[at].push_back(contenders[at]());
  }
  std::vector<double> medians(samples.size());
  std::ranges::transform(samples, medians.begin(), median);
  return medians;
}

}  // namespace weft::bench
