#include "egotrack/jobs/track_settings.h"

#include <algorithm>
#include <charconv>
#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/core/setting_range.h"

namespace egotrack {
namespace {

// A field of one of TrackSettings' parts, which runs from `lowest` to `highest`.
template <typename Part, typename Number>
NumberSetting setting(SettingGroup group, const char* name, const char* help, Part TrackSettings::* part,
                      Number Part::* field, double lowest, double highest) {
  const auto set = [=](TrackSettings& settings, double value) {
    set_in_range(settings.*part.*field, name, value, lowest, highest);
  };
  return {group, name, help, [=](const TrackSettings& settings) -> double { return settings.*part.*field; }, set};
}

std::vector<NumberSetting> list_number_settings() {
  constexpr double day_s = 86400;
  const auto encounters = [](const char* name, const char* help, auto field, double lowest, double highest) {
    return setting(SettingGroup::encounters, name, help, &TrackSettings::encounters, field, lowest, highest);
  };
  const auto events = [](const char* name, const char* help, auto field, double lowest, double highest) {
    return setting(SettingGroup::events, name, help, &TrackSettings::events, field, lowest, highest);
  };
  std::vector<NumberSetting> all = {
      encounters("max-gap", "The longest time out of view that an encounter bridges, in seconds",
                 &EncounterOptions::max_gap_s, 0, day_s),
      encounters("companion-seconds", "A companion is in view this long in one encounter; others are passers-by",
                 &EncounterOptions::companion_s, 0, day_s),
      encounters("companion-photos", "A companion is also in this many photos of that encounter",
                 &EncounterOptions::companion_photos, 1, 10000),
      events("cluster-cut", "The most that joining two clusters of photos may cost; lower offers more boundaries",
             &EventOptions::cluster_cut, 0, 1000),
      events("adwin-delta", "ADWIN's risk of a false change; higher finds more", &EventOptions::adwin_delta, 0.001,
             0.999),
      events("adwin-share", "ADWIN's weight in the energy; clustering has the rest", &EventOptions::adwin_share, 0, 1),
      events("smoothness", "The price of parting similar neighbours; higher gives fewer, longer events",
             &EventOptions::smoothness, 0, 1000),
      events("max-pause", "A longer pause in the recording always ends an event, in seconds",
             &EventOptions::max_pause_s, 1, 365 * day_s),
  };
  for (const EbotConstant& constant : ebot_constants()) {
    all.push_back({SettingGroup::ebot, std::string(constant.name), std::string(constant.help),
                   [constant](const TrackSettings& settings) { return constant.get(settings.ebot); },
                   [constant](TrackSettings& settings, double value) { constant.set(settings.ebot, value); }});
  }
  return all;
}

template <typename Choice>
const std::string& name_in(const std::map<std::string, Choice>& by_name, Choice choice) {
  return std::ranges::find_if(by_name, [&](const auto& named) { return named.second == choice; })->first;
}

}  // namespace

const std::vector<NumberSetting>& number_settings() {
  static const std::vector<NumberSetting> all = list_number_settings();
  return all;
}

const std::map<std::string, Method>& methods_by_name() {
  static const std::map<std::string, Method> all = {{"faces", Method::faces}, {"ebot", Method::ebot}};
  return all;
}

const std::map<std::string, LinkScope>& link_scopes_by_name() {
  static const std::map<std::string, LinkScope> all = {{"study", LinkScope::study}, {"event", LinkScope::event}};
  return all;
}

const std::string& name_of(Method method) { return name_in(methods_by_name(), method); }
const std::string& name_of(LinkScope link) { return name_in(link_scopes_by_name(), link); }

void SettingChanges::set(const std::string& name, const std::string& text) { numbers[name] = plain_number(name, text); }

double plain_number(const std::string& name, const std::string& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc() && end == text.data() + text.size()) return number;
  throw UsageError(std::format("{} must be a plain number, such as 90 or 0.5, got '{}'", name, text));
}

TrackSettings changed(TrackSettings settings, const SettingChanges& changes) {
  if (changes.method && changes.method != settings.method) {
    settings.method = *changes.method;
    settings.ebot = default_ebot_options(settings.method);
  }
  settings.link = changes.link.value_or(settings.link);
  for (const auto& [name, value] : changes.numbers) {
    const auto setting = std::ranges::find(number_settings(), name, &NumberSetting::name);
    if (setting == number_settings().end()) throw UsageError(std::format("There is no setting called {}", name));
    setting->set(settings, value);
  }
  return settings;
}

bool changes_tracks(const TrackSettings& before, const TrackSettings& after) {
  return before.method != after.method || before.link != after.link ||
         std::ranges::any_of(number_settings(), [&](const NumberSetting& setting) {
           return setting.group != SettingGroup::encounters && setting.get(before) != setting.get(after);
         });
}

StoredSettings to_stored(const TrackSettings& settings) {
  StoredSettings stored = {{"method", name_of(settings.method)}, {"link", name_of(settings.link)}};
  // The shortest text that reads back as the same number.
  for (const NumberSetting& setting : number_settings())
    stored[setting.name] = std::format("{}", setting.get(settings));
  return stored;
}

TrackSettings from_stored(const StoredSettings& stored) {
  SettingChanges changes;
  if (stored.contains("method")) changes.method = methods_by_name().at(stored.at("method"));
  if (stored.contains("link")) changes.link = link_scopes_by_name().at(stored.at("link"));
  for (const NumberSetting& setting : number_settings()) {
    if (stored.contains(setting.name)) changes.set(setting.name, stored.at(setting.name));
  }
  return changed({}, changes);
}

}  // namespace egotrack
