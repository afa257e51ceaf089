#include "egotrack/redact/contact_sheet.h"

#include <algorithm>
#include <format>
#include <opencv2/imgproc.hpp>
#include <ranges>

#include "egotrack/media/pictures.h"

namespace egotrack::redaction {
namespace {

constexpr int kColumns = 4, kGap = 8, kCaptionHeight = 40;
const cv::Size kTileSize(400, 300);
const cv::Scalar kPaper = cv::Scalar::all(255), kInk = cv::Scalar::all(0), kOutline(0, 200, 255);

// The doubts of one kind, by their weight.
using Doubts = std::multimap<double, Doubt, std::greater<>>;

class Doubter {
 public:
  Doubter(std::span<const Moment> moments, const Plan& plan) : moments_(moments), plan_(plan) {}

  // What was too faint to be masked. A large face tells more than a small one.
  Doubts left_visible(std::span<const Trail> trails) const {
    Doubts doubts;
    for (const Trail& trail : trails) {
      if (!trail.believed && !is_masked(trail.best_frame, trail.best.box))
        add(doubts, trail.best.score * std::log(trail.best.box.side()), trail.best_frame, trail.best.box,
            "left visible");
    }
    return doubts;
  }

  // The first frame without its mask, on either side of a face that did not leave by the picture's edge.
  Doubts beyond_ends(std::span<const Trail> trails) const {
    Doubts doubts;
    for (const Trail& trail : trails) {
      if (trail.part != Part::face || !trail.best.sure() || !trail.believed) continue;
      for (const auto& [end, way] : {std::pair(trail.places.front(), -1), {trail.places.back(), +1}}) {
        const int frame = end.frame + way;
        if (end.unseen_s == 0 || frame < 0 || frame >= moments_.size() || is_masked(frame, end.box)) continue;
        add(doubts, share_in(end.box, whole(frame)) * end.box.side(), frame, end.box,
            way < 0 ? "before a mask begins" : "after a mask ends");
      }
    }
    return doubts;
  }

  Doubts guessed(std::span<const Trail> trails) const {
    Doubts doubts;
    for (const Trail& trail : trails) {
      if (!trail.believed) continue;
      if (trail.part == Part::head && is_masked(trail.best_frame, trail.best.box))
        add(doubts, 0.5 * trail.best.score, trail.best_frame, trail.best.box, "head without a face");
      const Place blindest = std::ranges::max(trail.places, {}, &Place::unseen_s);
      if (trail.part == Part::face && trail.best.sure() && blindest.unseen_s > 0)
        add(doubts, blindest.unseen_s, blindest.frame, blindest.box, "face lost from sight");
    }
    return doubts;
  }

  Doubts least_certainly_kept(std::span<const KeptFaces> kept) const {
    Doubts doubts;
    for (const auto& [frame, faces] : kept | std::views::join) {
      for (const KeptFace& face : faces) add(doubts, -face.certainty, frame, face.box, "kept");
    }
    return doubts;
  }

  // A face that left no clue at all can be found only by looking. Any first few of these are spread evenly.
  Doubts spot_checks() const {
    constexpr double kGoldenShare = 0.618034;
    Doubts doubts;
    for (int i = 0; i < 4 * ContactSheet::kTiles; ++i) {
      const int frame = std::fmod(0.5 + i * kGoldenShare, 1) * moments_.size();
      add(doubts, -i, frame, whole(frame), "spot check");
    }
    return doubts;
  }

 private:
  Box whole(int frame) const { return Box::whole(moments_[frame].size.width, moments_[frame].size.height); }

  bool is_masked(int frame, const Box& box) const {
    const Box shown = intersection(box, whole(frame));
    return std::ranges::any_of(plan_.masks[frame], [&](const Mask& mask) { return share_in(shown, mask.area) > 0.7; });
  }

  void add(Doubts& doubts, double weight, int frame, const Box& box, std::string_view reason) const {
    const Box shown = intersection(box, whole(frame));
    if (moments_[frame].condition == Condition::usable && !shown.empty())
      doubts.emplace(weight, Doubt{frame, shown, reason});
  }

  std::span<const Moment> moments_;
  const Plan& plan_;
};

// The doubt's surroundings, large enough to judge a small face by.
cv::Mat close_up(const Picture& picture, const Box& box) {
  const Box whole = picture.whole();
  const double aspect = kTileSize.aspectRatio(), fitting = std::max(whole.width, aspect * whole.height);
  const double width = std::clamp(4 * std::max(box.width, aspect * box.height), fitting / 4, fitting);
  const auto placed = [](double centre, double length, double room) {
    return length >= room ? room / 2 : std::clamp(centre, length / 2, room - length / 2);
  };
  const Box region =
      Box::around({placed(box.centre().x, width, whole.width), placed(box.centre().y, width / aspect, whole.height)},
                  width, width / aspect);
  cv::Mat tile = cut_out(picture, region, kTileSize, Outside::black);
  const Box outline =
      Box{box.left - region.left, box.top - region.top, box.width, box.height}.scaled(tile.cols / width);
  if (box != whole) cv::rectangle(tile, cv::Rect2d(outline.left, outline.top, outline.width, outline.height), kOutline);
  return tile;
}

// Long text loses its start, as names differ at their ends.
void write_line(cv::Mat& sheet, std::string text, cv::Point start) {
  constexpr double kSize = 0.45;
  constexpr int kFont = cv::FONT_HERSHEY_SIMPLEX;
  while (cv::getTextSize(text, kFont, kSize, 1, nullptr).width > kTileSize.width) text.replace(0, 4, "...");
  cv::putText(sheet, text, start, kFont, kSize, kInk, 1, cv::LINE_AA);
}

}  // namespace

std::vector<Doubt> choose_doubts(std::span<const Moment> moments, std::span<const Trail> trails,
                                 std::span<const KeptFaces> kept, const Plan& plan) {
  const Doubter doubter(moments, plan);
  std::array kinds{doubter.least_certainly_kept(kept), doubter.left_visible(trails), doubter.beyond_ends(trails),
                   doubter.guessed(trails), doubter.spot_checks()};
  std::vector<Doubt> chosen;
  const auto is_new = [&](const Doubts::value_type& entry) {
    return std::ranges::none_of(chosen, [&](const Doubt& other) {
      return std::abs(moments[other.frame].time_s - moments[entry.second.frame].time_s) < 1;
    });
  };
  for (int round = 0; round < ContactSheet::kTiles; ++round) {
    for (Doubts& doubts : kinds) {
      doubts.erase(doubts.begin(), std::ranges::find_if(doubts, is_new));
      if (doubts.empty() || chosen.size() == ContactSheet::kTiles) continue;
      chosen.push_back(doubts.begin()->second);
      chosen.back().rank = chosen.size() - 1;
    }
  }
  return chosen;
}

void ContactSheet::add(const std::string& file, bool in_video, const Doubt& doubt, const Picture& redacted) {
  insert({file, in_video, doubt, close_up(redacted, doubt.box)});
}

void ContactSheet::insert(Tile tile) {
  tiles_.push_back(std::move(tile));
  std::ranges::sort(tiles_, {}, [](const Tile& tile) { return std::tie(tile.doubt.rank, tile.file); });
  if (tiles_.size() > kTiles) tiles_.pop_back();
}

void ContactSheet::merge(const ContactSheet& other) {
  for (const Tile& tile : other.tiles_) insert(tile);
}

cv::Mat ContactSheet::picture() const {
  const int count = tiles_.size(), columns = std::min(count, kColumns), rows = (count + kColumns - 1) / kColumns;
  const cv::Size cell = kTileSize + cv::Size(kGap, kCaptionHeight + kGap);
  cv::Mat sheet(rows * cell.height + kGap, columns * cell.width + kGap, CV_8UC3, kPaper);
  for (int i = 0; i < count; ++i) {
    const auto& [file, in_video, doubt, bgr] = tiles_[i];
    const cv::Point corner(kGap + i % kColumns * cell.width, kGap + i / kColumns * cell.height);
    bgr.copyTo(sheet(cv::Rect(corner, kTileSize)));
    const Box& box = doubt.box;
    write_line(sheet, in_video ? std::format("{}, frame {}", file, doubt.frame + 1) : file,
               corner + cv::Point(0, kTileSize.height + 16));
    write_line(sheet,
               std::format("{}. {}: {:.0f},{:.0f},{:.0f},{:.0f}", i + 1, doubt.reason, box.left, box.top, box.width,
                           box.height),
               corner + cv::Point(0, kTileSize.height + 34));
  }
  return sheet;
}

}  // namespace egotrack::redaction
