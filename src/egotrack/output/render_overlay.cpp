#include "egotrack/output/render_overlay.h"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>

#include "egotrack/output/render_text.h"

// Everything is placed on even pixels, where the three planes agree, so that colours have sharp edges.
namespace egotrack {
namespace {

// Bright, so that they stand out from a scene and carry black letters. In BGR.
const std::array<cv::Scalar, 10> kColours{{{0, 214, 255},
                                           {255, 200, 60},
                                           {180, 120, 255},
                                           {90, 230, 110},
                                           {40, 145, 255},
                                           {255, 150, 190},
                                           {210, 245, 90},
                                           {120, 120, 255},
                                           {120, 255, 215},
                                           {245, 245, 245}}};

cv::Scalar colour_of(int person) { return kColours[(person + kColours.size() - 1) % kColours.size()]; }

int even(double pixels) { return 2 * cvRound(pixels / 2); }

cv::Rect whole(const Planes& picture) { return {{}, picture.luma.size()}; }

// `area` lies in the picture, and begins on even pixels.
Planes part(const Planes& picture, const cv::Rect& area) {
  const cv::Rect half(area.tl() / 2, halved(area.size()));
  return {picture.luma(area), picture.blue(half), picture.red(half), picture.coding};
}

void fill(const Planes& picture, const cv::Rect& area, const cv::Scalar& coded) {
  Planes filled = part(picture, area & whole(picture));
  filled.luma = coded[0];
  filled.blue = coded[1];
  filled.red = coded[2];
}

// What can be seen of a box, so that one which runs past the edge is closed there.
cv::Rect visible(const Planes& picture, const Box& box) {
  const Box inside = intersection(box, Box::whole(picture.luma.cols, picture.luma.rows));
  if (inside.empty()) return {};
  return {cv::Point(even(inside.left), even(inside.top)), cv::Point(even(inside.right()), even(inside.bottom()))};
}

void outline(const Planes& picture, const cv::Rect& area, const cv::Scalar& bgr) {
  if (area.empty()) return;
  const int line = std::max(even(std::min(picture.luma.rows, picture.luma.cols) / 300.0), 2);
  for (const cv::Rect& side : {cv::Rect(area.x, area.y, area.width, line), cv::Rect(area.x, area.y, line, area.height),
                               cv::Rect(area.x, area.br().y - line, area.width, line),
                               cv::Rect(area.br().x - line, area.y, line, area.height)})
    fill(picture, side, picture.coding.coded(bgr));
}

Planes label(const Planes& picture, const std::string& text, const cv::Scalar& paper, const cv::Scalar& letters,
             double pixel_width) {
  const int font = std::max(std::min(picture.luma.rows, picture.luma.cols) / 45, 11), margin = font / 3;
  cv::Mat ink = ink_of(text, font, 16 * font);
  cv::copyMakeBorder(ink, ink, 0, ink.rows % 2, margin, margin, cv::BORDER_CONSTANT);
  ink = resized(ink, {even(ink.cols / pixel_width), ink.rows});

  const cv::Scalar step = (letters - paper) / 255;
  cv::Mat bgr;
  cv::transform(ink, bgr, cv::Matx32d(step[0], paper[0], step[1], paper[1], step[2], paper[2]));
  return to_planes(bgr, picture.coding);
}

// It is moved as far as needed to lie in the picture.
void paste(const Planes& label, const Planes& picture, cv::Point top_left) {
  const auto placed = [](int wanted, int room) { return std::max(std::min(wanted, room), 0) / 2 * 2; };
  const cv::Size room = picture.luma.size() - label.luma.size();
  const cv::Rect area =
      cv::Rect({placed(top_left.x, room.width), placed(top_left.y, room.height)}, label.luma.size()) & whole(picture);
  const Planes from = part(label, {{}, area.size()}), to = part(picture, area);
  from.luma.copyTo(to.luma);
  from.blue.copyTo(to.blue);
  from.red.copyTo(to.red);
}

}  // namespace

void Overlay::draw(const Planes& picture, std::span<const Marked> people, double pixel_width) {
  for (const Marked& marked : people)
    for (const Box& box : {marked.body, marked.face}) outline(picture, visible(picture, box), colour_of(marked.person));

  // Names come last, so that no line crosses one.
  for (const Marked& marked : people) {
    const cv::Rect area = visible(picture, marked.body) | visible(picture, marked.face);
    if (area.empty()) continue;
    Planes& name = labels_[marked.person];
    if (name.luma.empty()) name = label(picture, names_.at(marked.person), colour_of(marked.person), {}, pixel_width);
    paste(name, picture, {area.x, area.y - name.luma.rows});
  }
}

void Overlay::caption(const Planes& picture, const std::string& text) {
  paste(label(picture, text, {}, cv::Scalar::all(255), 1), picture, {0, picture.luma.rows});
}

}  // namespace egotrack
