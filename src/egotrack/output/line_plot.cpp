#include "egotrack/output/line_plot.h"

#include <algorithm>
#include <array>
#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <format>

#include "egotrack/output/wording.h"

namespace egotrack {
namespace {

constexpr double kLeft = 60, kTop = 40, kWidth = 400, kHeight = 300, kLegendLeft = kLeft + kWidth + 20;
constexpr double kRow = 18, kLetter = 7.5;  // Of the legend.
constexpr int kTicks = 5;
// Okabe and Ito's, which stay apart for the colour-blind.
constexpr std::array kLineColours{"#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9"};
constexpr std::array kDashes{"none", "6 3", "2 2"};

std::string text(double x, double y, std::string_view anchor, const std::string& words, std::string_view more = "") {
  std::string printable = valid_utf8(words);
  std::erase_if(printable, [](unsigned char letter) { return letter < ' '; });  // XML has no way to write them.
  return std::format("<text x='{}' y='{}' text-anchor='{}'{}>{}</text>\n", x, y, anchor, more,
                     boost::property_tree::xml_parser::encode_char_entities(printable));
}

std::string axes(const LinePlot& plot) {
  std::string svg = text(kLeft + kWidth / 2, kTop - 16, "middle", plot.title, " font-weight='bold'") +
                    text(kLeft + kWidth / 2, kTop + kHeight + 38, "middle", plot.x_name) +
                    text(-kTop - kHeight / 2, kLeft - 38, "middle", plot.y_name, " transform='rotate(-90)'");
  for (int tick = 0; tick <= kTicks; ++tick) {
    const double part = 1.0 * tick / kTicks, x = kLeft + part * kWidth, y = kTop + (1 - part) * kHeight;
    svg += std::format("<path d='M{:g} {}v{}M{} {:g}h{}' stroke='#ddd'/>\n", x, kTop, kHeight, kLeft, y, kWidth) +
           text(x, kTop + kHeight + 18, "middle", std::format("{:g}", part * plot.x_end)) +
           text(kLeft - 6, y + 4, "end", std::format("{:g}", part));
  }
  return svg;
}

std::string line_with_legend(const LinePlot::Line& line, int index) {
  const std::string stroke = line.prominent ? "stroke='#000' stroke-width='3'"
                                            : std::format("stroke='{}' stroke-width='1.5' stroke-dasharray='{}'",
                                                          kLineColours[index % kLineColours.size()],
                                                          kDashes[index / kLineColours.size() % kDashes.size()]);
  std::string points;
  for (std::size_t step = 0; step < line.shares.size(); ++step)
    points += std::format("{:.1f},{:.1f} ", kLeft + kWidth * step / (line.shares.size() - 1),
                          kTop + (1 - line.shares[step]) * kHeight);
  const double y = kTop + kRow * (index + 0.5);
  return std::format("<polyline points='{0}' fill='none' {1}/>\n<path d='M{2} {3}h24' {1}/>\n", points, stroke,
                     kLegendLeft, y) +
         text(kLegendLeft + 30, y + 4, "start", line.name);
}

}  // namespace

std::string as_svg(const LinePlot& plot) {
  std::string drawing = axes(plot);
  double width = kLegendLeft;
  for (int index = 0; const LinePlot::Line& line : plot.lines) {
    drawing += line_with_legend(line, index++);
    width = std::max(width, kLegendLeft + 40 + kLetter * line.name.size());
  }
  return std::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' font-family='sans-serif' "
      "font-size='13'>\n<rect width='100%' height='100%' fill='#fff'/>\n{2}</svg>\n",
      width, kTop + std::max(kHeight + 50, kRow * (plot.lines.size() + 1)), drawing);
}

}  // namespace egotrack
