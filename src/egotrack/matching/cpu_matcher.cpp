#include <algorithm>

#include "egotrack/matching/back_end.h"
#include "egotrack/matching/cpu_kernel.h"

namespace egotrack {
namespace {

std::vector<Trace> trace_peaks(const SeedSearch& match, const Query& query) {
  const MapSize grid = match.pyramid.size(match.pyramid.top());
  const std::span fits(match.map(match.pyramid.top(), 0), grid.area());
  for (std::size_t i = 0; i < query.mask.size(); ++i) {
    if (!query.mask[i]) fits[i] = kRuledOut;
  }
  std::vector<Trace> traces;
  while (traces.size() < query.peaks) {
    const int best = std::ranges::max_element(fits) - fits.begin();
    if (fits[best] == kRuledOut) break;
    Trace& trace = traces.emplace_back(Trace{.window = {best % grid.columns, best / grid.columns}, .fit = fits[best]});
    for (int patch = 0; patch < match.pyramid.maps(0); ++patch)
      trace.landings += trace_back(match, trace.window, patch);
    for (int i = 0; i < kWindowsNearPeak; ++i) rule_out(fits.data(), grid, trace.window, i);
  }
  return traces;
}

class CpuMatcher final : public BackEnd {
  std::vector<std::vector<Trace>> trace(const Descriptor& picture, const Pyramid& pyramid,
                                        std::span<const Query> queries) const override {
    std::vector<float> maps(pyramid.floats() + kSpareFloats);
    std::vector<std::vector<Trace>> traces;
    for (const Query& query : queries) {
      const SeedSearch match{pyramid, query.seed->patches.data(), picture.cells.data(), picture.inverse_norms.data(),
                             maps.data()};
      build_maps(match, Reach(pyramid, query.mask));
      traces.push_back(trace_peaks(match, query));
    }
    return traces;
  }
};

}  // namespace

std::unique_ptr<DeepMatcher> make_cpu_matcher() { return std::make_unique<CpuMatcher>(); }

}  // namespace egotrack
