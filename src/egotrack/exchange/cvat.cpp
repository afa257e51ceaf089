// "CVAT for video 1.1": a file for each video file or photo-stream, which is what a task in CVAT holds.
#include <format>
#include <pugixml.hpp>
#include <sstream>

#include "egotrack/core/turns.h"
#include "egotrack/exchange/formats.h"
#include "egotrack/exchange/mot.h"
#include "egotrack/exchange/xml.h"

namespace egotrack {
namespace {

// CVAT shows the files as they are, without the turn that made them upright for us.
Box as_cvat_shows(const Box& upright, const Analysis& analysis, int frame) {
  const Observation& picture = analysis.observations[frame];
  return turned_box(upright, picture.width, picture.height, (360 - analysis.recording.frames[frame].turn) % 360);
}

void write_cvat_task(std::ostream& out, const ExportedFile& file, const PlayedPart& part) {
  pugi::xml_document document;
  pugi::xml_node task = document.append_child("meta").append_child("task");
  task.append_child("name").text() = fit_for_xml(part.name);
  task.append_child("size").text() = part.frames.size();
  task.append_child("mode").text() = "interpolation";
  task.append_child("start_frame").text() = 0;
  task.append_child("stop_frame").text() = part.frames.size() - 1;

  pugi::xml_node label = task.append_child("labels").append_child("label");
  label.append_child("name").text() = "person";
  pugi::xml_node attribute = label.append_child("attributes").append_child("attribute");
  attribute.append_child("name").text() = "identity";
  attribute.append_child("mutable").text() = "False";
  attribute.append_child("input_type").text() = "text";

  const Analysis& analysis = *file.people.analysis;
  Box largest;
  for (int frame = part.frames.begin; frame < part.frames.end; ++frame) {
    const Observation& picture = analysis.observations[frame];
    const Box whole = as_cvat_shows({0, 0, 1.0 * picture.width, 1.0 * picture.height}, analysis, frame);
    if (whole.width > largest.width) largest = whole;
  }
  pugi::xml_node size = task.append_child("original_size");
  size.append_child("width").text() = static_cast<int>(largest.width);
  size.append_child("height").text() = static_cast<int>(largest.height);
  document.first_child().print(out, "  ", pugi::format_indent, pugi::encoding_utf8, 1);
}

// CVAT numbers tracks anew, so who it is goes in an attribute.
std::string cvat_identity(const std::string& label) {
  pugi::xml_document document;
  pugi::xml_node attribute = document.append_child("attribute");
  attribute.append_attribute("name") = "identity";
  attribute.text() = label;
  std::ostringstream text;
  attribute.print(text, "", pugi::format_raw);
  return text.str();
}

// CVAT drops boxes that are not keyframes, and runs a track on until a box says that it is outside.
void write_cvat_track(std::ostream& out, std::span<const MotRow> rows, const std::string& identity, FrameRange frames) {
  const auto write_box = [&](int frame, const Box& box, bool outside) {
    out << std::format(R"(    <box frame="{}" outside="{:d}" occluded="0" keyframe="1" )"
                       R"(xtl="{:.2f}" ytl="{:.2f}" xbr="{:.2f}" ybr="{:.2f}" z_order="0">{}</box>)"
                       "\n",
                       frame - frames.begin, outside, box.left, box.top, box.right(), box.bottom(), identity);
  };
  out << std::format("  <track id=\"{}\" label=\"person\" source=\"auto\">\n", rows.front().id);
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    write_box(row->frame, row->box, false);
    const int next = row + 1 == rows.end() ? frames.end : row[1].frame;
    if (next > row->frame + 1) write_box(row->frame + 1, row->box, true);
  }
  out << "  </track>\n";
}

// The boxes are streamed, because a tree of a long video's would take several times the file's size in memory.
void write_cvat(std::ostream& out, const ExportedFile& file) {
  const PlayedPart& part = file.parts.front();
  std::map<int, std::vector<MotRow>> by_person;
  for (MotRow row : mot_rows(file.people)) {
    if (!part.frames.contains(row.frame)) continue;
    row.box = as_cvat_shows(row.box, *file.people.analysis, row.frame);
    by_person[row.id].push_back(row);
  }
  out << "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<annotations>\n  <version>1.1</version>\n";
  write_cvat_task(out, file, part);
  for (const auto& [person, rows] : by_person) {
    write_cvat_track(out, rows, cvat_identity(file.labels.at(person)), part.frames);
  }
  out << "</annotations>\n";
}

}  // namespace

ExportFormat cvat_format() {
  return {.name = "cvat", .extension = ".xml", .write = write_cvat, .file_for = ExportFormat::FileFor::part};
}

}  // namespace egotrack
