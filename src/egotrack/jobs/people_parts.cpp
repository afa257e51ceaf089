// Tracks and sightings, as a user names them.
#include <strings.h>

#include <algorithm>
#include <charconv>
#include <format>
#include <ranges>

#include "egotrack/jobs/people.h"

namespace egotrack {
namespace {

// Some numbers in one recording. They count from 0 here.
struct Choice {
  std::string text;
  int recording = 0;
  FrameRange numbers;
};

int recording_meant(const std::string& word, const Person& person, std::span<const Analysis> analyses) {
  const std::size_t colon = word.rfind(':');
  if (colon == std::string::npos) {
    const int first = person.tracks.front().recording;
    if (first == person.tracks.back().recording) return first;
    throw UsageError(std::format("{} is in several recordings. Say which, as in {}:{}.", person.number,
                                 analyses[first].recording.name, word));
  }
  const std::string name = word.substr(0, colon);
  for (int recording = 0; recording < analyses.size(); ++recording) {
    if (::strcasecmp(analyses[recording].recording.name.c_str(), name.c_str()) == 0) return recording;
  }
  throw UsageError(std::format("{}: the study has no recording '{}'. Take its name from sightings.csv.", word, name));
}

// Empty unless the text is N or N-M.
FrameRange numbers_in(const std::string& text) {
  const char* const end = text.data() + text.size();
  int first = 0;
  auto read = std::from_chars(text.data(), end, first);
  int last = first;
  if (read.ec == std::errc() && read.ptr != end && *read.ptr == '-') read = std::from_chars(read.ptr + 1, end, last);
  const bool valid = read.ec == std::errc() && read.ptr == end && 1 <= first && first <= last;
  return valid ? FrameRange{first - 1, last} : FrameRange{};
}

std::vector<Choice> choices_in(std::span<const std::string> words, const Person& person,
                               std::span<const Analysis> analyses) {
  std::vector<Choice> choices;
  for (const std::string& word : words) {
    const int recording = recording_meant(word, person, analyses);
    for (const auto item : std::string_view(word).substr(word.rfind(':') + 1) | std::views::split(',')) {
      const std::string text(item.begin(), item.end());
      if (choices.emplace_back(text, recording, numbers_in(text)).numbers.size() > 0) continue;
      throw UsageError(std::format("'{}' is not a list of numbers. Write it as 3 or 3,5-9, counting from 1.", word));
    }
  }
  return choices;
}

}  // namespace

Part part_named(const Person& person, std::span<const Analysis> analyses, std::span<const std::string> tracks,
                std::span<const std::string> frames) {
  const auto refuse = [&](const char* what, const Choice& choice) {
    throw UsageError(std::format("Person {} has no {} {} of {}. See theirs with the action show.", person.number, what,
                                 choice.text, analyses[choice.recording].recording.name));
  };
  Part part;
  for (const Choice& choice : choices_in(tracks, person, analyses)) {
    const std::size_t before = part.tracks.size();
    std::ranges::copy_if(person.tracks, std::back_inserter(part.tracks), [&](TrackRef ref) {
      return ref.recording == choice.recording && choice.numbers.contains(ref.track);
    });
    if (part.tracks.size() == before) refuse("track", choice);
  }
  for (const Choice& choice : choices_in(frames, person, analyses)) {
    const std::size_t before = part.sightings.size();
    for (const TrackRef ref : person.tracks) {
      if (ref.recording != choice.recording) continue;
      for (const Sighting& sighting : analyses[ref.recording].tracks[ref.track].sightings) {
        if (choice.numbers.contains(sighting.frame)) part.sightings.push_back({ref, sighting.frame});
      }
    }
    if (part.sightings.size() == before) refuse("sighting in frame", choice);
  }
  // An empty list must not turn into the whole person.
  if (part.empty() && !(tracks.empty() && frames.empty()))
    throw UsageError("The list is empty. Write it as 3 or 3,5-9.");
  return part;
}

}  // namespace egotrack
