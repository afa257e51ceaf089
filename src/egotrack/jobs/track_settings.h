#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "egotrack/bags/options.h"
#include "egotrack/events/events.h"
#include "egotrack/jobs/method.h"
#include "egotrack/people/encounters.h"
#include "egotrack/study/study.h"

namespace egotrack {

// How far people are recognised.
enum class LinkScope {
  study,
  event,  // The study then keeps no vectors.
};

// All that shapes a study's results, but for its footage and its models.
struct TrackSettings {
  Method method = Method::faces;
  LinkScope link = LinkScope::study;
  EventOptions events;
  EbotOptions ebot = default_ebot_options(method);
  EncounterOptions encounters;
};

enum class SettingGroup { encounters, events, ebot };

// One number of TrackSettings, as users name it on the command line and read it in a study.
struct NumberSetting {
  SettingGroup group;
  std::string name, help;
  std::function<double(const TrackSettings&)> get;
  std::function<void(TrackSettings&, double)> set;  // Throws UsageError outside the range.
};

const std::vector<NumberSetting>& number_settings();
const std::map<std::string, Method>& methods_by_name();
const std::string& name_of(Method method);
const std::map<std::string, LinkScope>& link_scopes_by_name();
const std::string& name_of(LinkScope link);

// Throws UsageError, with the setting's name, if the text is anything else.
double plain_number(const std::string& name, const std::string& text);

// What a user asks for. All else stays as the study has it.
struct SettingChanges {
  std::optional<Method> method;
  std::optional<LinkScope> link;
  std::map<std::string, double> numbers;  // By name.

  void set(const std::string& name, const std::string& text);  // Throws UsageError if the text is not a number.
};

// Another method has another scale of scores, so it starts from its own eBoT constants.
TrackSettings changed(TrackSettings settings, const SettingChanges& changes);

// False if the two differ at most in how tracks become encounters.
bool changes_tracks(const TrackSettings& before, const TrackSettings& after);

StoredSettings to_stored(const TrackSettings& settings);
TrackSettings from_stored(const StoredSettings& stored);  // What is missing takes its default.

}  // namespace egotrack
