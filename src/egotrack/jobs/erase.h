#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "egotrack/people/linking.h"
#include "egotrack/study/study.h"

namespace egotrack {

struct ForgetSummary {
  int person = 0, sightings = 0;
  bool keeps_face = false;
};

// Removes a person, given by number or name, from every file of a study. With `keep_face`, their mean embedding stays,
// by which they are removed from later recordings too.
ForgetSummary forget(const std::filesystem::path& folder, const std::string& person, bool keep_face);

// Removes every vector, picture, name and path: from a copy if one is named, and else from the study itself.
// Returns the folder that was stripped.
std::filesystem::path strip(const std::filesystem::path& folder, const std::filesystem::path& copy = {});

// The two steps by which linking keeps the forgotten out. The first erases what lies at their places.
void erase_forgotten(Study& study);
// The second gives them the places of any newcomer who has their face, and says whether there was one.
bool recognise_forgotten(Study& study, std::span<const Analysis> analyses, const Linking& linking);

// For a command that would need what has been stripped.
void refuse_if_stripped(const Study& study, const std::filesystem::path& folder);

}  // namespace egotrack
