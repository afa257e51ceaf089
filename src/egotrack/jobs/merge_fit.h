#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "egotrack/study/study.h"

// Whether work that was done in a part is the work that its study would do.
namespace egotrack {

// These two give the reason if it is not. The second is for a recording that both hold.
std::optional<std::string> other_analysis(const Study& part, const Study& study);
std::optional<std::string> other_orders(const Study& part, RecordingId in_part, const Study& study,
                                        RecordingId in_study);

// By their sizes and times, wherever they lie.
bool same_frames(const Footage& a, const Footage& b);

// Knows recordings by their files, without reading any.
class FootageIndex {
 public:
  void add(const Footage& footage);
  // One that shares a file with it, or a copy of one, counted in the order that they were added.
  std::optional<int> find(const Footage& footage) const;

 private:
  using Key = std::tuple<std::string, std::int64_t, double>;

  static std::vector<Key> keys_of(const Footage& footage);

  std::map<Key, int> owners_;
  int count_ = 0;
};

}  // namespace egotrack
