#include <algorithm>
#include <charconv>
#include <format>
#include <pugixml.hpp>

#include "egotrack/core/text_table.h"
#include "egotrack/exchange/intervals.h"

namespace egotrack {
namespace {

constexpr int kLargestEafMb = 50, kDeepestXml = 32, kDeepestReference = 32, kLongestEafName = 1000;

struct NestingCheck : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& /*node*/) override { return depth() < kDeepestXml; }
};

// The file that an address ends with.
std::string file_in_url(std::string_view url) {
  url.remove_prefix(url.find_last_of("/\\") + 1);
  std::string name;
  for (; !url.empty(); url.remove_prefix(1)) {
    unsigned char byte = 0;
    const bool escaped =
        url.size() > 2 && url[0] == '%' && std::from_chars(&url[1], &url[2] + 1, byte, 16).ptr == &url[2] + 1;
    name += escaped ? byte : url[0];
    if (escaped) url.remove_prefix(2);
  }
  return name;
}

class EafReader {
 public:
  EafReader(std::string_view text, const std::filesystem::path& name) : text_(text), name_(name) {
    if (text.size() > kLargestEafMb * 1'000'000)
      fail(0, std::format("is over the limit of {} MB. Split it.", kLargestEafMb));
    if (const auto result = document_.load_buffer(text.data(), text.size()); !result) {
      fail(result.offset, std::format("is not well-formed XML ({}). Save it again from ELAN.", result.description()));
    }
    if (NestingCheck check; !document_.traverse(check)) {
      fail(0, std::format("is nested over the limit of {} levels. Is this the right file?", kDeepestXml));
    }
    root_ = document_.child("ANNOTATION_DOCUMENT");
    if (!root_) fail(0, "is XML, but not ELAN's. Give an .eaf file or a table of intervals.");
  }

  IntervalFile read() {
    read_header();
    for (const pugi::xml_node slot : root_.child("TIME_ORDER").children("TIME_SLOT")) {
      slots_[slot.attribute("TIME_SLOT_ID").value()] = whole_ms(slot, "TIME_VALUE");
    }
    for (const pugi::xml_node tier : root_.children("TIER")) {
      for (const pugi::xml_node wrapper : tier.children("ANNOTATION")) {
        annotations_[wrapper.first_child().attribute("ANNOTATION_ID").value()] = wrapper.first_child();
      }
      spread_unaligned(tier);
    }
    for (const pugi::xml_node tier : root_.children("TIER")) read_tier(tier);
    return std::move(file_);
  }

 private:
  [[noreturn]] void fail(std::ptrdiff_t offset, const std::string& problem) const {
    throw error_at(name_, 1 + std::ranges::count(text_.substr(0, std::max<std::ptrdiff_t>(offset, 0)), '\n'), problem);
  }

  std::optional<double> whole_ms(pugi::xml_node node, const char* attribute) const {
    const std::string_view text = node.attribute(attribute).value();
    if (text.empty()) return {};
    std::int64_t value = 0;
    const auto [stop, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (failure == std::errc() && stop == text.data() + text.size() && -1e12 < value && value < 1e12) return value;
    fail(node.offset_debug(), std::format("{} \"{:.40}\" is not whole milliseconds. Correct it.", attribute, text));
  }

  void read_header() {
    const pugi::xml_node header = root_.child("HEADER"), media = header.child("MEDIA_DESCRIPTOR");
    if (std::string_view(header.attribute("TIME_UNITS").as_string("milliseconds")) != "milliseconds") {
      fail(header.offset_debug(), "its times are not in milliseconds. Save it again from ELAN.");
    }
    origin_ms_ = whole_ms(media, "TIME_ORIGIN").value_or(0);
    if (const auto ours = header.find_child_by_attribute("PROPERTY", "NAME", kRecordingProperty)) {
      file_.recordings.emplace_back(ours.text().get());
    }
    if (media) file_.recordings.push_back(file_in_url(media.attribute("MEDIA_URL").value()));
  }

  std::optional<double>& slot(pugi::xml_node annotation, const char* end) {
    const auto found = slots_.find(annotation.attribute(end).value());
    if (found != slots_.end()) return found->second;
    fail(annotation.offset_debug(), "an annotation's time slot is missing. Save the file again from ELAN.");
  }

  // A row of annotations that have a time only at its two ends share that time equally, as ELAN shows them.
  void spread_unaligned(pugi::xml_node tier) {
    using Slot = std::optional<double>*;
    std::map<Slot, Slot> next;
    std::vector<std::pair<Slot, Slot>> beginnings;
    for (const pugi::xml_node wrapper : tier.children("ANNOTATION")) {
      const pugi::xml_node annotation = wrapper.child("ALIGNABLE_ANNOTATION");
      if (!annotation) continue;
      Slot begin = &slot(annotation, "TIME_SLOT_REF1"), end = &slot(annotation, "TIME_SLOT_REF2");
      if (!*begin) {
        next[begin] = end;
      } else if (!*end) {
        beginnings.emplace_back(begin, end);
      }
    }
    for (const auto& [begin, second] : beginnings) {
      std::vector<Slot> row{second};
      while (const auto link = next.extract(row.back())) row.push_back(link.mapped());
      if (!*row.back()) continue;
      for (int index = 1; index < row.size(); ++index) {
        *row[index - 1] = std::lerp(**begin, **row.back(), 1.0 * index / row.size());
      }
    }
  }

  // A REF_ANNOTATION has the times of the one that it refers to.
  pugi::xml_node timed_annotation(pugi::xml_node annotation) const {
    for (int depth = 0; const auto reference = annotation.attribute("ANNOTATION_REF"); ++depth) {
      const auto parent = annotations_.find(reference.value());
      if (parent == annotations_.end() || depth == kDeepestReference) {
        fail(annotation.offset_debug(), "an annotation refers to none that has a time. Save the file again from ELAN.");
      }
      annotation = parent->second;
    }
    return annotation;
  }

  void read_tier(pugi::xml_node tier) {
    const std::string name = tier.attribute("TIER_ID").value(), participant = tier.attribute("PARTICIPANT").value();
    if (name.size() + participant.size() > kLongestEafName) {
      fail(tier.offset_debug(),
           std::format("a tier's name is over the limit of {} bytes. Shorten it.", kLongestEafName));
    }
    file_.tiers[name] = {participant, !tier.attribute("PARENT_REF").empty()};
    for (const pugi::xml_node wrapper : tier.children("ANNOTATION")) {
      const pugi::xml_node timed = timed_annotation(wrapper.first_child());
      const auto begin_ms = slot(timed, "TIME_SLOT_REF1"), end_ms = slot(timed, "TIME_SLOT_REF2");
      if (!begin_ms || !end_ms) {
        ++file_.unaligned;
        continue;
      }
      if (*end_ms < *begin_ms) fail(timed.offset_debug(), "an annotation ends before it begins. Correct it in ELAN.");
      const Span span{to_micros((*begin_ms + origin_ms_) / 1000), to_micros((*end_ms + origin_ms_) / 1000)};
      file_.intervals.push_back(
          {.tier = name, .value = wrapper.first_child().child_value("ANNOTATION_VALUE"), .readings = {span}});
    }
  }

  std::string_view text_;
  const std::filesystem::path& name_;
  pugi::xml_document document_;
  pugi::xml_node root_;
  double origin_ms_ = 0;  // Where in the video the annotations' time begins.
  std::map<std::string_view, std::optional<double>> slots_;
  std::map<std::string_view, pugi::xml_node> annotations_;
  IntervalFile file_;
};

}  // namespace

IntervalFile parse_eaf(std::string_view text, const std::filesystem::path& name) {
  return EafReader(text, name).read();
}

}  // namespace egotrack
