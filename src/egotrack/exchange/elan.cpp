// ELAN's annotation format 3.0: a file for each video file, since ELAN plays several side by side and not in turn.
#include <algorithm>
#include <cctype>
#include <format>
#include <pugixml.hpp>

#include "egotrack/core/letter_case.h"
#include "egotrack/exchange/formats.h"
#include "egotrack/exchange/intervals.h"
#include "egotrack/exchange/xml.h"

namespace egotrack {
namespace {

using XmlAttributes = std::initializer_list<std::pair<const char*, std::string_view>>;

pugi::xml_node add_element(pugi::xml_node parent, const char* name, XmlAttributes attributes = {}) {
  pugi::xml_node element = parent.append_child(name);
  for (const auto& [key, value] : attributes) element.append_attribute(key) = value;
  return element;
}

std::string as_url(const std::filesystem::path& path) {
  std::string url;
  for (const unsigned char byte : path.generic_string()) {
    const bool plain = byte < 0x80 && (std::isalnum(byte) || std::string_view("/-._~").find(byte) != std::string::npos);
    url += plain ? std::string(1, byte) : std::format("%{:02X}", byte);
  }
  return url;
}

void add_elan_media(pugi::xml_node header, const std::filesystem::path& video, const std::filesystem::path& folder) {
  const std::string relative = as_url(video.lexically_relative(folder));
  add_element(header, "MEDIA_DESCRIPTOR",
              {{"MEDIA_URL", "file://" + as_url(video)},
               {"RELATIVE_MEDIA_URL", relative.starts_with("../") ? relative : "./" + relative},
               {"MIME_TYPE", lower_case(video.extension()) == ".mp4" ? "video/mp4" : "video/*"}});
}

// An annotation's ends are slots, which are listed in time order.
class TimeSlots {
 public:
  std::string add(std::int64_t time_ms) {
    return slots_.emplace(time_ms, std::format("ts{}", slots_.size() + 1))->second;
  }

  void list(pugi::xml_node order) const {
    for (const auto& [time_ms, id] : slots_) {
      add_element(order, "TIME_SLOT", {{"TIME_SLOT_ID", id}, {"TIME_VALUE", std::to_string(time_ms)}});
    }
  }

 private:
  std::multimap<std::int64_t, std::string> slots_;
};

void write_elan(std::ostream& out, const ExportedFile& file) {
  const PlayedPart& part = file.parts.front();
  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  declaration.append_attribute("version") = "1.0";
  declaration.append_attribute("encoding") = "UTF-8";
  const pugi::xml_node root =
      add_element(document, "ANNOTATION_DOCUMENT",
                  {{"AUTHOR", "egotrack"},
                   {"DATE", file.start_of(part)},
                   {"FORMAT", "3.0"},
                   {"VERSION", "3.0"},
                   {"xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance"},
                   {"xsi:noNamespaceSchemaLocation", "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"}});
  const pugi::xml_node header = add_element(root, "HEADER", {{"MEDIA_FILE", ""}, {"TIME_UNITS", "milliseconds"}});
  const pugi::xml_node order = add_element(root, "TIME_ORDER");

  TimeSlots slots;
  int annotations = 0;
  for (const Tier& tier : file.tiers) {
    const std::string& label = file.labels.at(tier.person);
    const pugi::xml_node element = add_element(root, "TIER",
                                               {{"TIER_ID", std::format("{}: {}", label, name_of(tier.coded))},
                                                {"PARTICIPANT", label},
                                                {"LINGUISTIC_TYPE_REF", name_of(tier.coded)}});
    for (const auto [begin_ms, end_ms] : played_ms(tier, part)) {
      const pugi::xml_node annotation = add_element(add_element(element, "ANNOTATION"), "ALIGNABLE_ANNOTATION",
                                                    {{"ANNOTATION_ID", std::format("a{}", ++annotations)},
                                                     {"TIME_SLOT_REF1", slots.add(begin_ms)},
                                                     {"TIME_SLOT_REF2", slots.add(end_ms)}});
      add_element(annotation, "ANNOTATION_VALUE").text() = name_of(tier.kind);
    }
  }
  slots.list(order);
  for (const Coded coded : kAllCoded) {
    add_element(root, "LINGUISTIC_TYPE",
                {{"LINGUISTIC_TYPE_ID", name_of(coded)}, {"TIME_ALIGNABLE", "true"}, {"GRAPHIC_REFERENCES", "false"}});
  }

  if (!part.video.empty()) add_elan_media(header, part.video, file.folder);
  add_element(header, "PROPERTY", {{"NAME", "lastUsedAnnotationId"}}).text() = annotations;
  add_element(header, "PROPERTY", {{"NAME", kRecordingProperty}}).text() = fit_for_xml(part.name);
  document.save(out, "  ");
}

}  // namespace

ExportFormat elan_format() {
  return {.name = "elan",
          .extension = ".eaf",
          .write = write_elan,
          .file_for = ExportFormat::FileFor::part,
          .longest_part_s = kLongestElanPartS};
}

}  // namespace egotrack
