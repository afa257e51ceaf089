#pragma once

#include <functional>
#include <optional>
#include <string>

namespace egotrack {

// Tells how far a wearer's clock was ahead of UTC at any moment.
class Zone {
 public:
  // This computer's.
  Zone();
  explicit Zone(double offset_s);
  // From "Europe/Madrid", "america/new york", "+02:00", "-0530", "UTC+2" or "Z". Nothing for an abbreviation such as
  // IST, which several countries use.
  static std::optional<Zone> named(const std::string& text);

  // As named() takes it. Empty for this computer's.
  const std::string& name() const { return name_; }
  double offset_s(double utc_s) const { return offset_s_(utc_s); }
  // For a time on the wearer's clock. An hour that comes twice is taken the first time.
  double offset_at_local_s(double local_s) const;

 private:
  std::string name_;
  std::function<double(double)> offset_s_;
};

// "+05:30".
std::string offset_text(double offset_s);

}  // namespace egotrack
