#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "egotrack/output/album.h"
#include "egotrack/output/page.h"
#include "egotrack/people/edit.h"
#include "egotrack/review/server.h"

namespace egotrack::review {

Page review_page();

// A large JPEG file of a frame, from the footage. Nothing if that is not at hand.
using FullFrame = std::function<std::string(int recording, int frame)>;

// All that the review page can read of one revision of a study: the report's resources, and a few of its own.
class Site {
 public:
  Site(Results results, std::vector<Question> questions, std::int64_t revision, FullFrame full_frame);

  std::int64_t revision() const { return revision_; }
  void set_codings(std::vector<Coding> codings) { results_.codings = std::move(codings); }

  // A path is a word and numbers, as in photo/0/17. It never names a file.
  Reply get(std::string_view path) const;

 private:
  std::string contents() const;
  std::string check() const;
  Reply of_frame(std::string_view name, int recording, int frame) const;
  Reply face(TrackRef track, int frame) const;

  Results results_;
  std::vector<Question> questions_;
  std::int64_t revision_;
  FullFrame full_frame_;
  Findings findings_;
  Album album_;
};

}  // namespace egotrack::review
